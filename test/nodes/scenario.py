"""The conversation that is held with the nodes, however they were started.

Nothing here depends on the machine's speed. Each image waits for the last one's keypoints, and the
nodes run on simulated time, which stands still unless a test moves it.
"""

import math

from std_srvs.srv import Trigger

from sign_turntaking.core.events import Action, Decision, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.recordings.holds import with_noise
from test.support import footage
from test.support.harness import serialised

# A watchdog that read the wall clock would break every test with so short a timeout.
STILL_TIME = ["use_sim_time:=true", "input_timeout_s:=0.2"]


def connect(probe, picture):
    """Show the picture until every node has got a frame: DDS may still be matching them."""
    image = serialised(picture)
    since = probe.stamp = probe.stamp or 1000.0

    def connected():
        answered = any(frame.t > since + 0.01 for frame in probe.events[Frame])
        return answered and all(map(probe.received, probe.diagnostics))

    probe.repeat(lambda: probe.send(image, probe.stamp + 1 / 30), until=connected)
    hold(probe, picture, 1 / 30)


def start_afresh(probe):
    """What follows is the same however many frames came before."""
    assert probe.call(Trigger, "reset").success
    probe.stamp = math.ceil(probe.stamp) + 0.5
    probe.events.clear()


def show(probe, clip):
    probe.film((serialised(picture) for _, picture in clip), in_step=True)


def hold(probe, picture, seconds):
    for _ in range(round(30 * seconds)):
        probe.film([serialised(with_noise(picture, round(30 * probe.stamp)))], in_step=True)


def hold_until(probe, picture, condition):
    for _ in range(5 * 30):
        hold(probe, picture, 1 / 30)
        probe.catch_up()
        if condition():
            return
    assert probe.wait(condition, 10)


def sign(probe, clip):
    """After a moment of standing still."""
    hold(probe, clip[0][1], 0.5)
    show(probe, clip)


def decided(probe, *actions):
    return footage.decisions(probe.events[Decision], *actions)


def finals(probe):
    return footage.finals(probe.events[Translation])


def sign_and_be_answered(probe, clip):
    """Check for one claim, after the sign, and one final translation. Returns its text."""
    probe.events.clear()
    sign(probe, clip)
    end = probe.stamp
    hold_until(probe, clip[-1][1], lambda: decided(probe, Action.CLAIM))
    hold(probe, clip[-1][1], 0.3)
    probe.catch_up()
    assert probe.wait(lambda: finals(probe))
    (claim,), (final,) = decided(probe, Action.CLAIM), finals(probe)
    assert final.turn_id == claim.turn.id
    assert claim.t > end - 0.6  # they rest for the last half second or less
    assert not decided(probe, Action.REPAIR)
    return final.reading.text
