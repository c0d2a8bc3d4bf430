"""The bundled demo bag: our tracker's keypoints of a few Intel sample videos, one after another."""

from contextlib import closing
from pathlib import Path

from sign_turntaking.core.image import Image
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.tracking.tracker import Tracker
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.video import read_video

# Each video of one signer, and the seconds for which its last frame is then held.
_SCRIPT = (("help", 1.8), ("student", 3.5), ("again", 3.0), ("yes", 2.5))
_LEAD_S = 1.0
_CREDIT = (
    "Composed: keypoints computed from Intel's sample videos (intel-iot-devkit/sample-videos, "
    "CC BY 4.0), joined with their last frames held."
)


def write_demo(videos: Path, bag: Path) -> None:
    images: list[Image] = []
    for word, pause_s in _SCRIPT:
        clip = [image for _, image in read_video(videos / f"{word}.mkv")]
        lead = [] if images else clip[:1] * round(_LEAD_S * RATE_HZ)
        images += lead + clip + clip[-1:] * round(pause_s * RATE_HZ)
    tracker = Tracker(TrackerSettings())
    with closing(BagWriter(bag, {"credit": _CREDIT})) as writer:
        for index, image in enumerate(images):
            writer.write(tracker.process(index / RATE_HZ, image))
