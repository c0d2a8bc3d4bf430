"""A pytest plugin that closes the gaps in pytest-timeout, so that no test can hold up the run."""

import faulthandler
import os
import signal
from contextlib import suppress

import psutil
import pytest
from pytest_timeout import is_debugging

_SETTINGS = pytest.StashKey()
_STDERR = pytest.StashKey()


def pytest_configure(config):
    config.stash[_STDERR] = os.dup(2)  # a test's own is captured, and would be lost


@pytest.hookimpl(wrapper=True)
def pytest_timeout_set_timer(item, settings):
    result = yield
    item.stash[_SETTINGS] = settings
    if settings.method == "signal" and not is_debugging():
        # The alarm repeats, because the clean-up after it may block as well.
        signal.setitimer(signal.ITIMER_REAL, settings.timeout, settings.timeout / 4)
        # No alarm ends a wait in native code. This prints the stacks and ends the process.
        stderr = item.config.stash[_STDERR]
        faulthandler.dump_traceback_later(2 * settings.timeout, exit=True, file=stderr)
    return result


@pytest.hookimpl(wrapper=True)
def pytest_timeout_cancel_timer():
    faulthandler.cancel_dump_traceback_later()
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_exception_interact(node):
    """A failure stops the timers, although the fixtures are still to be torn down."""
    result = yield
    if settings := node.stash.get(_SETTINGS, None):
        node.config.hook.pytest_timeout_set_timer(item=node, settings=settings)
    return result


def pytest_sessionfinish(session):
    """What a failed test left running must not outlive the run."""
    if not session.config.pluginmanager.has_plugin("dsession"):  # whose children are the workers
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "resource_tracker" not in " ".join(child.cmdline()):  # it ends by itself
                    child.kill()
