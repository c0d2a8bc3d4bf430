"""The terminal's lines."""

from sign_turntaking import Answer, Outcome
from sign_turntaking.outputs.narration import narrate


def test_an_answer_from_the_topic_has_no_translation_and_is_still_an_answer():
    assert narrate(Answer(1.0, 1, 1, Outcome.ANSWERED, "help"), 0.0) is None
    assert "no answer" in narrate(Answer(1.0, 1, 1, Outcome.PERSON_LEFT), 0.0)
