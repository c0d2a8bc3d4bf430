import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sign_turntaking.core.resampling import Resampler
from sign_turntaking.core.stamps import StampFilter, paired


def point(x):
    return np.array([[x, 0, 0, 1]], np.float32)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(1 / 70, 1 / 8), min_size=1, max_size=60))
def test_any_rate_gives_every_tick_once_and_on_time(steps):
    resampler, ticks = Resampler(), []
    times = np.cumsum([0, *steps])
    for t in times:
        new = resampler.push(t, point(t))
        assert all(tick <= t + 0.01 for tick, _ in new)
        ticks += new
    np.testing.assert_allclose([tick for tick, _ in ticks], np.arange(len(ticks)) / 30)
    np.testing.assert_allclose([p[0, 0] for _, p in ticks], [t for t, _ in ticks], atol=0.009)
    assert times[-1] - ticks[-1][0] < 1 / 30


def test_no_movement_is_invented_across_a_gap():
    resampler = Resampler()
    resampler.push(0, point(0))
    ticks = resampler.push(1, point(1))
    assert [bool(points.any()) for _, points in ticks] == [False] * 29 + [True]


@pytest.mark.parametrize(
    ("stamps_ms", "passed", "dropped"),
    [
        ([0, 33, 66, 1_000_000, 99], [0, 33, 66, 99], 1),
        ([500, 533, 0, 566], [500, 533, 566], 1),
        ([0, 99, 33, 66, 132], [0, 99, 132], 2),
        ([0, 500, 100, 200, 300, 400, 533], [0, 500, 533], 4),
        ([0, 3000, 3033, 33, 1000, 2000, 3066], [0, 3000, 3033, 3066], 3),
        ([0, 33, 33, 66], [0, 33, 66], 1),
        ([0, 0, 0], [0], 2),
        ([0, 33, 9000, 9033], [0, 33, 9000, 9033], 0),
    ],
)
def test_bad_stamps_are_dropped_and_the_rest_goes_on(stamps_ms, passed, dropped):
    stamps = StampFilter()
    assert [out for ms in stamps_ms for out in stamps.push(ms / 1000, ms)] == [
        (ms, False) for ms in passed
    ]
    assert stamps.dropped == dropped


def test_a_loop_restarts_time_and_loses_no_frame():
    stamps = StampFilter()
    passed = [out for t in [1, 2, 3, 1, 2, 3] for out in stamps.push(t, t)]
    assert passed == [(1, False), (2, False), (3, False), (1, True), (2, False), (3, False)]


def test_the_second_camera_takes_over_when_the_first_ends():
    first, second = [(i / 10, f"a{i}") for i in range(3)], [(i / 10, f"b{i}") for i in range(9)]
    pairs = [items for _, items in paired(first, second)]
    assert pairs[:3] == [("a0", "b0"), ("a1", "b1"), ("a2", "b2")]
    assert pairs[-1] == (None, "b8")
