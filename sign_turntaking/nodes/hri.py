"""The ROS4HRI bridge: bodies, faces, gaze and the recognised text on REP-155's topics."""

import re
import secrets
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from hri_msgs import msg as hri
from rclpy.node import Node
from std_msgs.msg import String

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Floor, Translation
from sign_turntaking.core.keypoints import Frame, Points, Signer
from sign_turntaking.formats.messages import locale_of
from sign_turntaking.nodes.common.base import StageNode
from sign_turntaking.nodes.common.running import run_node
from sign_turntaking.nodes.common.topics import MatchingSubscription
from sign_turntaking.nodes.common.tracked_ids import TrackedIds
from sign_turntaking.recordings.layouts import to_ros4hri

_KEPT_S = 3.0  # a person's last words may come after they have left
_MATCH_S = 1.0
_TOPIC_PART = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,99}")
_TOPICS = {
    "bodies/{}/skeleton2d": hri.Skeleton2D,
    "bodies/{}/roi": hri.NormalizedRegionOfInterest2D,
    "faces/{}/landmarks": hri.FacialLandmarks,
    "faces/{}/roi": hri.NormalizedRegionOfInterest2D,
    "voices/{}/speech": hri.LiveSpeech,
}
_ID_TYPES = {"bodies": hri.IdsMatch.BODY, "faces": hri.IdsMatch.FACE, "voices": hri.IdsMatch.VOICE}


@dataclass
class _Human:
    """REP-155 has no topic for signing, so each signer gets a voice."""

    seen_at: float
    matched_at: float = -np.inf
    token: str = field(default_factory=lambda: secrets.token_hex(3))
    publishers: dict[str, Any] = field(default_factory=dict)

    def id(self, topic: str) -> str:
        return topic[0] + self.token


class _Persons:
    """A gaze is a person's, and it is a person manager that says which of them has which body."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._bodies: dict[str, str] = {}  # by person
        self._subscriptions: dict[str, MatchingSubscription] = {}
        MatchingSubscription(node, [(hri.IdsList, "/humans/persons/tracked")], self._on_list)

    def owner_of(self, body: str) -> str:
        """The body stands in for its person while it has none."""
        return next((person for person, own in self._bodies.items() if own == body), body)

    def _on_list(self, tracked: Any) -> None:
        for person in self._subscriptions.keys() - tracked.ids:
            self._subscriptions.pop(person).destroy()
            self._bodies.pop(person, None)
        for person in filter(_TOPIC_PART.fullmatch, tracked.ids - self._subscriptions.keys()):
            source = (String, f"/humans/persons/{person}/body_id")
            note = partial(self._on_body, person)
            self._subscriptions[person] = MatchingSubscription(
                self._node, [source], note, latched=True
            )

    def _on_body(self, person: str, body: Any) -> None:
        self._bodies[person] = body.data


class HriNode(StageNode):
    default_name = "hri"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._humans: dict[int, _Human] = {}
        self._epoch = 0
        self._matches = self.create_publisher(hri.IdsMatch, "/humans/candidate_matches", 10)
        self._gazes = self.create_publisher(hri.Gaze, "/humans/interactions/gazing", 10)
        self._persons = _Persons(self)
        self._looking: int | None = None  # the partner, while they face the robot
        # A speech recogniser cannot know of a signer's voice, so ours join its list.
        self._lists = {
            kind: TrackedIds(self, hri.IdsList, f"/humans/{kind}/tracked", merge=kind == "voices")
            for kind in _ID_TYPES
        }

    def listen(self) -> None:
        self.subscribe(Frame, self._on_frame)
        self.subscribe(Floor, self._on_floor)
        self.subscribe(Translation, self._on_translation)

    def on_stall(self) -> None:
        self._forget(list(self._humans))
        for listed in self._lists.values():
            listed.publish([], self.encoder.header(self._now()))

    def _on_frame(self, message: Frame) -> None:
        for frame, restarts in self.stamps.push(message.t, message):
            afresh, self._epoch = restarts or frame.epoch != self._epoch, frame.epoch
            self._forget(
                [i for i, h in self._humans.items() if afresh or frame.t - h.seen_at > _KEPT_S]
            )
            header = self.encoder.header(frame.t)
            tracked: dict[str, list[str]] = {kind: [] for kind in _ID_TYPES}
            for signer in frame.signers:
                human = self._human(signer.id, frame.t)
                for kind in self._describe(human, signer, header):
                    tracked[kind].append(human.id(kind))
                if signer.id == self._looking:  # an empty receiver is the robot
                    sender = self._persons.owner_of(human.id("bodies"))
                    self._gazes.publish(hri.Gaze(header=header, sender=sender))
            tracked["voices"] = [human.id("voices") for human in self._humans.values()]
            for kind, listed in self._lists.items():
                listed.publish(tracked[kind], header)

    def _on_floor(self, floor: Floor) -> None:
        self._looking = floor.partner if floor.looking else None

    def _on_translation(self, translation: Translation) -> None:
        """`LiveSpeech` has no way to say that a text is only a guess, so none is passed on."""
        human, reading = self._humans.get(translation.signer), translation.reading
        if human and reading.understood:
            speech = hri.LiveSpeech(
                header=self.encoder.header(translation.t), confidence=reading.confidence
            )
            setattr(speech, "final" if translation.final else "incremental", reading.text)
            if hasattr(speech, "locale"):  # from hri_msgs 2.2 on
                speech.locale = locale_of(translation.language)
            else:
                speech.language = translation.language
            human.publishers["voices/{}/speech"].publish(speech)

    def _human(self, signer_id: int, t: float) -> _Human:
        if signer_id not in self._humans:
            human = self._humans[signer_id] = _Human(t)
            for topic, kind in _TOPICS.items():
                name = f"/humans/{topic.format(human.id(topic))}"
                human.publishers[topic] = self.create_publisher(kind, name, 10)
        self._humans[signer_id].seen_at = t
        return self._humans[signer_id]

    def _describe(self, human: _Human, signer: Signer, header: Any) -> list[str]:
        """Publish what is seen of them, and say whether that is a body, or a face too."""
        skeleton, face = to_ros4hri(signer.points), signer.points[kp.FACE]
        messages = {
            "bodies/{}/skeleton2d": hri.Skeleton2D(header=header, skeleton=_points(skeleton)),
            "bodies/{}/roi": _region(signer.points, header),
        }
        seen = ["bodies"]
        if face[:, 3].any():
            seen.append("faces")
            width, height = signer.size
            messages["faces/{}/roi"] = _region(face, header)
            messages["faces/{}/landmarks"] = hri.FacialLandmarks(
                header=header, landmarks=_points(face), width=width, height=height
            )
        for topic, message in messages.items():
            human.publishers[topic].publish(message)
        if human.seen_at - human.matched_at >= _MATCH_S:
            human.matched_at = human.seen_at
            for kind in [*seen[1:], "voices"]:
                match = hri.IdsMatch(id1=human.id("bodies"), id1_type=hri.IdsMatch.BODY)
                match.id2, match.id2_type, match.confidence = human.id(kind), _ID_TYPES[kind], 1.0
                self._matches.publish(match)
        return seen

    def _forget(self, signer_ids: list[int]) -> None:
        for signer_id in signer_ids:
            for publisher in self._humans.pop(signer_id).publishers.values():
                self.destroy_publisher(publisher)


def _points(points: Points) -> list[Any]:
    """They must lie within the image, so one outside it has no confidence."""
    inside = points.clip(0, 1)
    inside[:, 3] *= (inside[:, :2] == points[:, :2]).all(1)
    return [hri.NormalizedPointOfInterest2D(x=x, y=y, c=c) for x, y, _, c in inside.tolist()]


def _region(points: Points, header: Any) -> Any:
    seen = points[points[:, 3] > 0].clip(0, 1)
    low, high = seen.min(0, initial=1).tolist(), seen.max(0, initial=0).tolist()
    corners = {"xmin": low[0], "ymin": low[1], "xmax": high[0], "ymax": high[1]}
    return hri.NormalizedRegionOfInterest2D(header=header, c=high[3], **corners)


def main() -> None:
    run_node(HriNode)
