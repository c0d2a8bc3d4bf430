"""Bare keypoints to signers, whether our tracker or a file gave them."""

from collections.abc import Iterable

from sign_translation.common.errors import InputError
from sign_turntaking.core.keypoints import FORGET_S, Frame, Signer
from sign_turntaking.perception.hand_state import HandState
from sign_turntaking.perception.partner import PartnerChoice


class Scene:
    """Adds each signer's hand state, and marks the partner."""

    def __init__(self) -> None:
        self._hands: dict[int, tuple[float, HandState]] = {}
        self._choice = PartnerChoice()
        self._in_view: list[int] = []

    def update(self, t: float, size: tuple[int, int], people: Iterable[Signer]) -> Frame:
        self._hands = {i: entry for i, entry in self._hands.items() if t - entry[0] < FORGET_S}
        signers = []
        for person in people:
            state = self._hands[person.id][1] if person.id in self._hands else HandState()
            self._hands[person.id] = (t, state)
            signers.append(person.marked(hands=state.update(t, person)))
        self._in_view = [signer.id for signer in signers]
        partner = self._choice.update(t, signers)
        marked = tuple(
            each.marked(hands=each.hands, is_partner=each.id == partner) for each in signers
        )
        return Frame(t, size, marked, partner_is_set=self._choice.overruled is not None)

    def set_partner(self, signer_id: int | None) -> None:
        """Overrule the choice of partner, or with None hand it back."""
        if signer_id is not None and signer_id not in self._in_view:
            raise InputError(f"signer {signer_id} is not in view; those in view: {self._in_view}")
        self._choice.overruled = signer_id
