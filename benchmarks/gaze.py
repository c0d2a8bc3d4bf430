"""Whether the partner faces the robot, and what that says of a pause."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from sign_turntaking.conversation.conversation import Conversation
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Floor
from sign_turntaking.core.keypoints import Frame, Points
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.perception.attention import Attention
from sign_turntaking.perception.head_pose import observe_head
from sign_turntaking.recordings.layouts import FROM_BODY_25
from sign_turntaking.turns.stage import ProjectedFrame
from test.support import footage, heads, puppet
from test.support.conversation import RATE_HZ, conversation, transcripts
from training.common.index_tables import read_table

_OPENPOSE_HEAD = [0, 15, 16, 17, 18]  # the set's first points
_HEAD_RADIUS_PX = 35
_SECOND = 31  # frames
_PAUSE_S, _TURN_END_S, _DECIDED_AFTER_S = 0.3, 2.0, 0.2
_RESAMPLES = 1000


def _looking(frames: Iterable[Frame]) -> list[bool]:
    """`floor.looking` at each frame of a visit."""
    talk = Conversation(TurnSettings())
    floors: list[Floor] = []
    for frame in frames:
        told = talk.push(ProjectedFrame(frame, []))
        floors += [event for event in told if isinstance(event, Floor)][-1:] or floors[-1:]
    return [floor.looking for floor in floors if floor.visit]


def _with_interval(
    groups: list[NDArray[Any]], figure: Callable[[NDArray[Any]], float]
) -> dict[str, Any]:
    """The figure of all rows, and its 95% interval from resampling the groups."""
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    figures = [figure(np.vstack([groups[index] for index in draw])) for draw in draws]
    interval = np.quantile(figures, [0.025, 0.975]).tolist()
    return {"value": figure(np.vstack(groups)), "interval": interval}


def mutual_gaze(split: str = "test") -> dict[str, Any]:
    """Those with an odd number are the test people. The limits were chosen on the others."""
    folder = footage.data() / "mutual_gaze"
    rows = read_table(folder / "index.csv", ["camera", "row", "eye_contact", "participant"])
    with np.load(folder / "points.npz") as arrays:
        stills = dict(arrays)
    people: dict[int, list[tuple[bool, bool, bool]]] = {}
    frontal = [heads.turned(puppet.pose())] * _SECOND
    for row in rows:
        person = int(row["participant"][1:3])
        if person % 2 == (split == "test"):
            points = _on_a_body(stills[row["camera"]][int(row["row"])])
            scenes = (before + [points] * _SECOND for before in ([], frontal))
            at_first, later = (_looking(puppet.frames(each, step=10))[-1] for each in scenes)
            people.setdefault(person, []).append((row["eye_contact"] == "1", at_first, later))

    def found(table: NDArray[np.bool_], eye_contact: bool, column: int = 1) -> float:
        return float(np.mean(table[table[:, 0] == eye_contact, column] == eye_contact))

    def balanced(table: NDArray[np.bool_], column: int = 1) -> float:
        return (found(table, True, column) + found(table, False, column)) / 2

    groups = [np.array(each) for each in people.values()]
    figures = {
        "balanced accuracy": balanced,
        "eye contact found": lambda table: found(table, True),
        "looking elsewhere found": lambda table: found(table, False),
        "balanced accuracy after facing the robot": lambda table: balanced(table, 2),
    }
    counts = {"people": len(groups), "stills": sum(map(len, groups))}
    return counts | {name: _with_interval(groups, figure) for name, figure in figures.items()}


def _on_a_body(still: NDArray[np.float32]) -> Points:
    """The set has only heads, centred and scaled."""
    ours = {theirs: index for index, theirs in FROM_BODY_25.items()}
    head, indices = still[: len(_OPENPOSE_HEAD)], [ours[each] for each in _OPENPOSE_HEAD]
    points = puppet.pose()
    places = points[kp.NOSE, :2] + head[:, :2] * _HEAD_RADIUS_PX / puppet.SIZE
    points[indices] = np.c_[places, np.zeros(len(head)), np.ones(len(head))] * (head[:, 2:] > 0)
    return points


def signers() -> dict[str, Any]:
    """People who sign to the camera, through the tracker."""
    clips = (footage.held(footage.read_clip(video), 0) for video in footage.wlasl_videos("test"))
    found = [_looking(footage.track(clip)) for clip in clips]
    return {
        "videos": len(found),
        "share of frames looking": float(np.mean(np.concatenate(found))),
        "videos looking throughout": sum(bool(each) and all(each) for each in found),
        "changes": sum(a != b for each in found for a, b in pairwise(each)),
    }


def pauses() -> dict[str, Any]:
    """Whether somebody who looks away in a pause is likelier to sign on. They face their partner
    and not the camera, so the AUC takes the angle from their usual direction."""
    table = np.array([row for name in transcripts() for row in _pauses(name)])
    goes_on, looking = table[:, :2].T.astype(bool)
    return {
        "looking": {"pauses": int(looking.sum()), "go on": int(goes_on[looking].sum())},
        "not looking": {"pauses": int((~looking).sum()), "go on": int(goes_on[~looking].sum())},
        "auc of the angle": _with_interval(
            list(table[:, None]), lambda rows: roc_auc_score(rows[:, 0], rows[:, 2])
        ),
    }


def _pauses(name: str) -> Iterator[tuple[bool, bool, float]]:
    talk, attention, seen = conversation(name), Attention(), {}
    for index in np.flatnonzero(talk.covered).tolist():
        signer = talk.signer(index)
        attention.update(index / RATE_HZ, signer, head := observe_head(signer))
        if head:
            seen[index] = (attention.looking, head.yaw, head.pitch)
    usual = np.median(list(seen.values()), axis=0)[1:]
    for start, end in talk.pauses():
        t = start + _DECIDED_AFTER_S
        if end - start >= _PAUSE_S and talk.is_covered(start - 0.1, t):
            looking, *angles = seen[round(t * RATE_HZ)]
            yield end - start < _TURN_END_S, looking, float(np.linalg.norm(angles - usual))
