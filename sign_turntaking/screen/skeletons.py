"""Keypoints as the page draws them: whole numbers, with null for what is not seen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sign_translation.inputs.utterance import REST_DEPTH, Utterance
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.partner import nearest

Skeleton = dict[str, Any]

_HEIGHT = 1000
_BODY = [kp.NOSE, *kp.SHOULDERS, *kp.ELBOWS, *kp.WRISTS]
# A taught sign holds only hands, so it gets this nose, shoulders and elbows, in shoulder widths.
_FIGURE = np.array([[0, -0.58], [0.5, 0], [-0.5, 0], [0.68, 0.8], [-0.68, 0.8]])
_FIGURE_CORNER, _FIGURE_SIZE = np.array([-1.2, -1.15]), 2.4


def of_visitor(frame: Frame, visitor: int | None = None) -> Skeleton | None:
    """Mirrored, within the camera's picture."""
    signer = frame.signer(visitor) or frame.partner or nearest(frame)
    if signer is None:
        return None
    points = signer.points
    places = (points[:, :2] * (-1, 1) + (1, 0)) * (signer.aspect, 1)
    hands = [places[hand] if points[hand.start, 3] else None for hand in kp.HANDS]
    return _skeleton(signer.aspect, places[_BODY], points[_BODY, 3] > 0, hands)


def of_example(example: Utterance) -> list[Skeleton]:
    """At 15 Hz, as somebody who faces the visitor would sign it."""
    frames = []
    for hands in example.hands[::2]:
        is_up = (hands[:, 0, 3] > 0) & (hands[:, 0, 1] < REST_DEPTH + 0.1)
        places = (hands[..., :2] - _FIGURE_CORNER) / _FIGURE_SIZE  # (2, 21, 2)
        body = np.vstack([(_FIGURE - _FIGURE_CORNER) / _FIGURE_SIZE, places[:, 0]])
        seen = np.r_[np.ones(len(_FIGURE), bool), is_up]
        shown = [hand if up else None for hand, up in zip(places, is_up, strict=True)]
        frames.append(_skeleton(1.0, body, seen, shown))
    return frames


def _skeleton(
    aspect: float, body: NDArray[Any], seen: NDArray[np.bool_], hands: list[Any]
) -> Skeleton:
    def whole(places: NDArray[Any]) -> Any:
        return (places * _HEIGHT).round().astype(int).tolist()

    return {
        "size": [round(aspect * _HEIGHT), _HEIGHT],
        "body": [place if found else None for place, found in zip(whole(body), seen, strict=True)],
        "hands": [None if hand is None else whole(hand) for hand in hands],
    }
