"""Pictures to frames of signers."""

from dataclasses import replace

from sign_turntaking.core.events import Crops, Darkness, Pictures
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import MAX_BRIDGE_S
from sign_turntaking.core.stamps import StampFilter
from sign_turntaking.parameters import PoseSettings
from sign_turntaking.perception import crops
from sign_turntaking.perception.model_inputs import model_inputs
from sign_turntaking.perception.tracking.tracker import Tracker


class PoseStage:
    def __init__(self, settings: PoseSettings, first_epoch: int = 0) -> None:
        needed = model_inputs(settings)
        self.crop_spec = needed.crops
        face = settings.face or needed.face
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
            results.append(replace(frame, epoch=self._epoch))
        return results

    def reset(self) -> None:
        """Forget everyone, and have the later stages do so too."""
        self.tracker.reset()
        self._epoch += 1
