import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_translation.inputs.crops import Anchors, PictureSpec, cut
from sign_translation.inputs.utterance import Utterance
from sign_turntaking.core.events import Crops
from sign_turntaking.words.crop_store import CropStore

SPEC = PictureSpec(parts=("mouth", "hands", "frame"), side=120)


def coordinates(width, height):
    """A picture whose red is x, and whose green is y."""
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    return np.dstack([x, y, x * 0]).clip(0, 255).astype(np.uint8)


def box(crop):
    return [*crop[0, 0, :2], *(crop[-1, -1, :2].astype(int) + 1)]


def test_the_boxes_are_the_papers():
    anchors = Anchors(np.array([100, 50]), (np.array([150, 200]), np.array([60, 140])))
    frame, hands, mouth = cut(SPEC, coordinates(210, 260), anchors)
    assert box(mouth) == [70, 50, 130, 80]
    assert box(hands) == pytest.approx([20, 100, 180, 230], abs=1.5)
    assert frame.shape == (120, 120, 3)


def test_with_shoulders_the_boxes_follow_the_signers_size():
    shoulders = (np.array([147.5, 100]), np.array([102.5, 100]))
    frame, _, mouth = cut(
        SPEC, coordinates(640, 480), Anchors(np.array([125, 70]), shoulders, shoulders)
    )
    assert box(mouth) == pytest.approx([110, 70, 140, 85], abs=1)
    assert box(frame) == pytest.approx([72, 40, 177, 170], abs=1.5)


def test_an_utterance_whose_crops_went_missing_is_not_whole():
    store, times = CropStore(PictureSpec(side=32), 30), tuple(np.arange(60) / 30)
    utterance = Utterance(np.zeros((60, 2, 21, 4)))
    for part, whole in ((times[:30], False), (times[30:], True)):
        for t in part:
            store.add(Crops(t, 7, {"frame": np.zeros((32, 32, 3), np.uint8)}))
        assert (store.illustrated(7, utterance) is not None) == whole
    assert store.illustrated(8, utterance) is None
    with pytest.raises(InputError, match="another model's"):
        store.add(Crops(3, 7, {"frame": np.zeros((64, 64, 3), np.uint8)}))
