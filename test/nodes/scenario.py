"""The conversation that is held with the nodes, however they were started."""

from benchmarks import footage
from benchmarks.harness import serialised
from sign_turntaking.events import Action, Decision, Translation


def show(probe, clip, hold_s=3.0):
    probe.film((serialised(each.images[0]) for each in footage.held(clip, hold_s)), in_step=True)


def heard(probe, *actions):
    return footage.decisions(probe.heard[Decision], *actions)


def sign_and_be_answered(probe, clip):
    """Check for one claim, after the sign, and one final translation. Returns its text."""
    probe.heard.clear()
    show(probe, clip)
    start = probe.stamp - 6 - clip[-1][0]
    assert probe.wait(lambda: footage.finals(probe.heard[Translation]))
    probe.catch_up()
    (claim,) = heard(probe, Action.CLAIM)
    (final,) = footage.finals(probe.heard[Translation])
    assert final.turn_id == claim.turn.id
    assert claim.t - start - 3 > clip[-1][0] - 0.6  # they rest for the last half second or less
    assert not heard(probe, Action.REPAIR)
    return final.reading.text


def connect(probe, picture):
    """Show the picture until every node has got a frame: DDS may still be matching them."""

    def connected():
        statuses = probe.diagnostics.values()
        counts = [int(v.value) for s in statuses for v in s.values if v.key == "received"]
        return all(counts)

    for _ in range(200):
        probe.film([serialised(picture)], in_step=True)
        if probe.wait(connected, 0.1):
            return
    raise TimeoutError("a node gets no frames")
