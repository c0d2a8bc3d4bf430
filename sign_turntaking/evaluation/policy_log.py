"""What a replay's policy was told, kept so that other settings can decide on it again."""

import pickle
import zlib
from collections.abc import Callable, Iterator, Sequence

from sign_turntaking.core.events import Decision
from sign_turntaking.parameters import Mode, PolicySettings
from sign_turntaking.turns.participant import PolicyInput
from sign_turntaking.turns.policy import Policy

_BATCH_FRAMES = 1000


class PolicyLog:
    """It is packed, and leaves out an empty room's frames, in which no turn begins or ends."""

    def __init__(self) -> None:
        self.frames = 0
        self._packed: list[bytes] = []
        self._batch: list[PolicyInput] = []
        self._empty_room: bool | None = None  # whether the robot is active in it

    def add(self, given: PolicyInput) -> None:
        before, self._empty_room = self._empty_room, None if given.signers else given.robot_active
        if before is not None and before == self._empty_room:
            return
        self.frames += 1
        self._batch.append(given)
        if len(self._batch) == _BATCH_FRAMES:
            self._packed.append(zlib.compress(pickle.dumps(self._batch), level=1))
            self._batch = []

    def decisions(
        self,
        candidates: Sequence[PolicySettings],
        mode: Mode,
        advance: Callable[[int], None] = lambda frames: None,
    ) -> list[list[Decision]]:
        """What each would have decided about the turns."""
        policies = {Policy(settings, mode): list[Decision]() for settings in candidates}
        for batch in self._batches():
            for policy, made in policies.items():
                made += (each for given in batch for each in policy.update(given) if each.turn)
                advance(len(batch))
        return [made + policy.finish() for policy, made in policies.items()]

    def _batches(self) -> Iterator[list[PolicyInput]]:
        for packed in self._packed:
            yield pickle.loads(zlib.decompress(packed))  # only ever what `add` has made
        yield self._batch


def decisions_of(
    logs: Sequence[tuple[PolicyLog, Mode]],
    candidates: Sequence[PolicySettings],
    advance: Callable[[int], None],
) -> list[tuple[list[Decision], ...]]:
    """For each of the candidates, in each of the logs. A process for this needs no network."""
    by_log = [log.decisions(candidates, mode, advance) for log, mode in logs]
    return list(zip(*by_log, strict=True))
