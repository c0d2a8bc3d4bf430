"""What a replay's policy was told, kept so that other settings can decide on it again."""

import pickle
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence

from sign_turntaking.core.events import Decision
from sign_turntaking.parameters import Mode, PolicySettings
from sign_turntaking.turns.participant import PolicyInput
from sign_turntaking.turns.policy import Policy

_BATCH_FRAMES = 1000
_SETTLED_S = 0.7  # by then a beginning has been given up, and a nod has been taken for an answer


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
            lulls = _lulls(batch)
            for policy, made in policies.items():
                made += _decided(policy, batch, lulls)
                advance(len(batch))
        return [made + policy.finish() for policy, made in policies.items()]

    def _batches(self) -> Iterator[list[PolicyInput]]:
        for packed in self._packed:
            yield pickle.loads(zlib.decompress(packed))  # only ever what `add` has made
        yield self._batch


def _decided(policy: Policy, batch: list[PolicyInput], lulls: list[bool]) -> Iterator[Decision]:
    """Most of a visit is spent at rest, where a policy with no open turn has nothing to do."""
    is_busy = True
    for given, is_lull in zip(batch, lulls, strict=True):
        if is_busy or not is_lull:
            decisions = policy.update(given)
            is_busy = bool(decisions or policy.turns)
            yield from (each for each in decisions if each.turn)


def _lulls(batch: list[PolicyInput]) -> list[bool]:
    """Whether each frame is at rest, in the same scene as the frames on either side."""
    scenes = [None, *map(_scene_at_rest, batch), None]
    neighbours = zip(scenes, scenes[1:], scenes[2:], strict=False)
    return [now is not None and before == now == after for before, now, after in neighbours]


def _scene_at_rest(given: PolicyInput) -> Hashable:
    """None while anybody's hands or head may yet begin a turn."""
    for seen in given.signers.values():
        has_rested = seen.activity.rested_s >= _SETTLED_S and not seen.activity.moving
        has_nodded = seen.head is not None and given.t - seen.head.end < _SETTLED_S
        if not has_rested or has_nodded or seen.may_be_shaking:
            return None
    people = tuple((signer, seen.may_begin, seen.head) for signer, seen in given.signers.items())
    return people, given.robot_active, given.question


def decisions_of(
    logs: Sequence[tuple[PolicyLog, Mode]],
    candidates: Sequence[PolicySettings],
    advance: Callable[[int], None],
) -> list[tuple[list[Decision], ...]]:
    """For each of the candidates, in each of the logs. A process for this needs no network."""
    by_log = [log.decisions(candidates, mode, advance) for log, mode in logs]
    return list(zip(*by_log, strict=True))
