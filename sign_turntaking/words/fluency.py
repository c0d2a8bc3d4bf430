"""Telling signing that a recogniser cannot follow from a deliberate row of signs."""

from collections.abc import Sequence

from sign_translation.reading import Sign

FIRST_LOOK_S = 4.0  # into a turn
NEXT_LOOK_S = 1.0
WINDOW_S = 5.0  # of the latest signing, which is all that is judged

_MIN_SIGNS = 4
_CLEAR, _CLEAR_SHARE = 0.4, 0.25  # a sign's confidence, and how many of the signs must have it


def is_too_fluent(utterances: Sequence[Sequence[Sign]]) -> bool:
    """Whether signs run into each other, and few are clear. One sign at a time never does."""
    signs = [sign for utterance in utterances for sign in utterance]
    run_together = len(signs) >= max(_MIN_SIGNS, 2 * len(utterances))
    clear = sum(sign.confidence > _CLEAR for sign in signs)
    return run_together and clear < _CLEAR_SHARE * len(signs)
