"""Which settings are chosen, given how each of them did."""

import pytest

from sign_turntaking.evaluation.scoring import Fault, JudgedTurn, Outcome
from sign_turntaking.evaluation.tuning import Evidence, Point, best
from sign_turntaking.parameters import PolicySettings
from sign_turntaking.recordings.elan import Span


def point(turns, delay_s, *faults, **settings):
    outcome = Outcome(
        [JudgedTurn("A", Span(0, 1), delay_s)] * turns, [Fault(0, "A", kind) for kind in faults]
    )
    return Point(PolicySettings(**settings), outcome)


@pytest.mark.parametrize(
    ("turns", "pauses", "faults", "taken"),
    [
        (58, 20, [], False),
        (59, 20, [], True),
        (500, 0, [], False),
        (92, 20, ["cut off"], False),
        (93, 20, ["cut off"], True),
        (500, 20, ["missed"], False),
        (500, 20, ["false claim"], False),
        (5000, 20, ["cut off"] * 200, True),
    ],
)
def test_quicker_settings_are_taken_only_on_enough_evidence(turns, pauses, faults, taken):
    points = [point(turns, 0.4), point(turns, 0.1, *faults, policy="timer", rest_timeout_s=0.1)]
    assert best(points, Evidence(turns, pauses, 0.05)) is points[taken]


def test_a_cut_off_gets_the_smallest_step_towards_patience_and_nothing_quicker():
    points = [
        point(3, 0.4, "cut off"),
        point(3, 0.3, policy="timer", rest_timeout_s=0.3),
        point(3, 2.0, policy="timer", rest_timeout_s=2.0),
        point(3, 0.8, min_rest_s=0.8, rest_timeout_s=1.2, hold_timeout_s=1.6),
    ]
    chosen = best(points, Evidence(3, 1, 0.05))
    assert chosen.departures == {"preset": "balanced", "min_rest_s": 0.8, "rest_timeout_s": 1.2}
