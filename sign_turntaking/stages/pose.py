"""Pictures to frames of signers."""

from dataclasses import replace

from sign_translation.cards import read_card_values
from sign_turntaking import crops
from sign_turntaking.bundled import find_model
from sign_turntaking.events import Crops, Darkness, Pictures
from sign_turntaking.keypoints import Frame
from sign_turntaking.parameters import PoseSettings
from sign_turntaking.perception.tracker import Tracker
from sign_turntaking.projection.features import FeatureSpec
from sign_turntaking.stamps import StampFilter


class PoseStage:
    def __init__(self, settings: PoseSettings) -> None:
        folder = find_model(settings.turn_model)
        wanted = FeatureSpec.parse(read_card_values(folder, "projection").get("features"), folder)
        self.crop_spec, lips = crops.wanted(find_model(settings.translation_model))
        face = settings.face or wanted.needs_face or lips
        self.tracker = Tracker(settings.model_copy(update={"face": face}))
        self.stamps: StampFilter[Pictures] = StampFilter()
        self._epoch = 0
        self.too_dark = False

    def push(self, pictures: Pictures) -> list[Frame | Crops | Darkness]:
        """A frame comes last, after what else its pictures gave."""
        results: list[Frame | Crops | Darkness] = []
        for passed, restarts in self.stamps.push(pictures.t, pictures):
            if restarts:
                self.tracker.reset()
            frame = self.tracker.process(passed.t, *passed.images)
            if self.tracker.too_dark != self.too_dark:
                self.too_dark = self.tracker.too_dark
                results.append(Darkness(self.too_dark))
            if self.crop_spec:
                results += crops.of_frame(self.crop_spec, frame, passed)
            results.append(replace(frame, epoch=self._epoch))
        return results

    def reset(self) -> None:
        """Forget everyone, and have the later stages do so too."""
        self.tracker.reset()
        self._epoch += 1
