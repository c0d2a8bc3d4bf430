import os
from itertools import count

import pytest

from test.support.needs import skip_without

_numbers = count()


@pytest.fixture(scope="session", autouse=True)
def _loopback():
    skip_without("ros")
    from sign_turntaking.nodes.common.dds import keep_on_loopback

    keep_on_loopback()


@pytest.fixture(scope="module")
def namespace():
    """ROS, started for this module, and a namespace of its own."""
    from sign_turntaking.nodes.common.running import ros

    with ros():
        yield f"/test_{os.getpid()}_{next(_numbers)}"
