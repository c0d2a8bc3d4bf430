from dataclasses import replace

import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Action, Decision, Translation, Turn
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.words.answers import AnswerWatch, Outcome, checked_timeout
from test.support import puppet

HELP = Translation(3.0, 0, 1, True, 1.5, 2.5, "en", Reading(("HELP",), "help", 0.9, True))


@pytest.fixture
def watch():
    """It has asked at 1 s, with a timeout of 5 s, of a partner who stands still."""
    watch = AnswerWatch()
    for frame in puppet.frames(puppet.resting(1)):
        watch.see(frame, frame.t)
    watch.begin(1.0, 5.0)
    return watch


def test_the_timeout_waits_for_someone_who_is_signing_but_not_for_ever(watch):
    moving = puppet.frames(puppet.signing(1))[-1]
    ended = []
    for now in range(2, 40):
        watch.see(replace(moving, t=now), now)
        ended += [now] if watch.check_time(now) else []
    assert ended[0] == 26


def test_a_turn_that_was_over_before_the_question_is_no_answer(watch):
    assert watch.hear(replace(HELP, end=0.8)) is None
    assert watch.hear(HELP).text == "help"


def test_a_turn_that_is_too_long_ends_one_question_and_not_the_next(watch):
    too_long = replace(HELP, reading=Reading(doubt=Doubt.TOO_LONG), end=9.0)
    assert watch.hear(replace(too_long, final=False)).outcome == Outcome.NOT_UNDERSTOOD
    watch.begin(2.0, 5.0)
    assert watch.hear(too_long) is None


def test_someone_who_walks_away_within_a_turn_has_left(watch):
    watch.hear(Decision(2.0, Action.REPAIR, "lost", Turn(1, 0, 1.2, 1.5)))
    answers = [watch.see(Frame(t, puppet.SIZE), t) for t in (2.0, 3.0, 4.1)]
    assert [answer and answer.outcome for answer in answers] == [None, None, Outcome.PERSON_LEFT]


@pytest.mark.parametrize("timeout_s", [-1, float("nan"), float("inf")])
def test_a_timeout_that_would_never_end_is_refused(timeout_s):
    with pytest.raises(InputError, match="timeout_s"):
        checked_timeout(timeout_s)
