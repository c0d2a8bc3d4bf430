"""What the rules still need to end a turn, in words. Only a replay asks for them."""

from collections.abc import Sequence
from typing import NamedTuple

from sign_turntaking.core.keypoints import Hands
from sign_turntaking.turns.participant import NOT_PROJECTED, Participant
from sign_turntaking.turns.rules import Need, obstacle


class Awaited(NamedTuple):
    text: str = ""  # it completes "The robot waits for"
    threshold: float | None = None  # below which `p_more` would end the turn sooner


GIVING_WAY = Awaited("the signing to last long enough to give way")


def explain(person: Participant, needs: Sequence[Need]) -> Awaited:
    """The timeout that is nearest, and before it the projection if that could be quicker."""
    if text := obstacle(person):
        return Awaited(text)
    timeout = min((need for need in needs if need.threshold is None), key=_left_s, default=None)
    is_projected = person.observation.p_more != NOT_PROJECTED
    projected = next((need for need in needs if need.threshold and is_projected), None)
    if projected and timeout and _left_s(timeout) <= _left_s(projected):
        projected = None
    named = [need for need in (projected, timeout) if need]
    phrases = [_phrase(need) for need in named]
    if not timeout:
        is_falling = person.activity.hands == Hands.LOWERING
        phrases.append("the hands to come to rest" if is_falling else "the hands to stop rising")
    causes = " and ".join(dict.fromkeys(need.wait.cause for need in named if need.wait.cause))
    text = ", or ".join(phrases) + (f", since {causes}" if causes else "")
    return Awaited(text, projected.threshold if projected else None)


def _left_s(need: Need) -> float:
    """Rounded, so that two needs that end together keep their order from frame to frame."""
    return round(need.wait.seconds - need.lasted_s, 3)


def _phrase(need: Need) -> str:
    lasting = f"{round(need.wait.seconds, 2):g} s of {need.state}"
    if need.threshold is None:
        return lasting
    if need.lasted_s >= need.wait.seconds:
        return f"the projection to fall below {need.threshold:g}"
    return f"{lasting} with the projection below {need.threshold:g}"
