"""Pictures to frames of signers."""

from dataclasses import replace
from typing import Any

from sign_translation.common.cards import read_card_values
from sign_translation.inputs.crops import PictureSpec
from sign_turntaking.core.bundled import NO_MODEL, find_model
from sign_turntaking.core.events import Crops, Darkness, Pictures
from sign_turntaking.core.keypoints import Frame, Signer
from sign_turntaking.core.lens import Lens
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.parameters import PoseSettings
from sign_turntaking.perception import crops
from sign_turntaking.perception.attention import locate_face
from sign_turntaking.perception.tracking.tracker import Tracker


def _features(model: str, kind: str) -> dict[str, Any]:
    """What a model needs of this stage, read from its card without loading it."""
    features = read_card_values(find_model(model), kind).get("features")
    return features if isinstance(features, dict) else {}


def _located(signer: Signer, lenses: tuple[Lens | None, ...]) -> Signer:
    lens = lenses[signer.camera] if signer.camera < len(lenses) else None
    return replace(signer, face_position=locate_face(signer, lens)) if lens else signer


class PoseStage:
    def __init__(self, settings: PoseSettings, first_epoch: int = 0) -> None:
        projects, name = settings.turn_model != NO_MODEL, settings.translation_model
        projection = _features(settings.turn_model, "projection") if projects else {}
        translation = _features(name, "translation")
        reads_pictures = translation.get("kind") == "pictures"
        self.crop_spec = PictureSpec.parse(translation, name) if reads_pictures else None
        reads_face = not {"eyes", "mouth"}.isdisjoint(projection.get("modalities", ()))
        face = settings.face or reads_face or bool(translation.get("mouth"))
        self.tracker = Tracker(settings.model_copy(update={"face": face}))
        self.stamps: StampFilter[Pictures] = StampFilter()
        self._epoch = first_epoch
        self._first_times: list[float] = []
        self.too_dark = False

    def push(self, pictures: Pictures) -> list[Frame | Crops | Darkness]:
        """A frame comes last, after what else its pictures gave."""
        results: list[Frame | Crops | Darkness] = []
        for passed, restarts in self.stamps.push(pictures.t, pictures):
            if restarts:
                self.tracker.reset()
            elif len(self._first_times) == 1 and passed.t - self._first_times[0] > MAX_BRIDGE_S:
                self.reset()  # the stream only starts now, so the wait for it is no hole
            self._first_times = [*self._first_times, passed.t][:2]
            frame = self.tracker.process(passed.t, *passed.images)
            if self.tracker.too_dark != self.too_dark:
                self.too_dark = self.tracker.too_dark
                results.append(Darkness(self.too_dark))
            if self.crop_spec:
                results += crops.of_frame(self.crop_spec, frame, passed)
            signers = tuple(_located(signer, passed.lenses) for signer in frame.signers)
            results.append(replace(frame, signers=signers, epoch=self._epoch))
        return results

    def reset(self) -> None:
        """Forget everyone, and have the later stages do so too."""
        self.tracker.reset()
        self._epoch += 1
