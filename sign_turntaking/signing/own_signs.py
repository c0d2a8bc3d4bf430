"""The owner's videos, taught signs and `.pose` files, as they are at one moment.

Each file is read once, until it changes. One that cannot be used is passed over with a warning, so
that the robot still says the word in another way.
"""

import logging
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import av
import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.meanings import Meaning
from sign_translation.signs.taught_signs import TaughtSigns, read_label, read_sign
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.resampling import RATE_HZ, Resampler
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.recordings import keypoint_files
from sign_turntaking.signing.clips import Clips, entries_of, plain, plain_words, sign_key
from sign_turntaking.signing.form import Form, form_of_utterance

MAX_FILE_S = 60.0  # of a .pose file, with its rests
MAX_SIGN_S = 15.0

T = TypeVar("T")

_log = logging.getLogger(__name__)


class OwnSigns:
    def __init__(self, clips: Clips, taught: TaughtSigns | None, poses: Path | None) -> None:
        self._videos = clips.by_text("video")
        self._poses = {
            sign_key(entry.name.rpartition(".")[0]): entry.path
            for entry in entries_of(poses)
            if entry.name.lower().endswith(".pose")
        }
        self._taught: dict[str, str] = {}
        self.meanings: dict[str, Meaning] = {}  # that taught signs state
        if taught:
            self._list(taught)

    def _list(self, taught: TaughtSigns) -> None:
        for name, version in sorted(taught.versions().items()):
            file = f"{taught.folder}/{name}"
            if label := _read_once(read_label, file, version):
                self._taught[sign_key(label.word)] = file
                self.meanings |= {label.word: label.meaning} if label.meaning else {}

    def video(self, word: str) -> tuple[str, float] | None:
        """The file's name, and its length in seconds."""
        file = self._videos.get(plain(word)) or self._videos.get(plain_words(word))
        return _read(_video, file)

    def taught(self, word: str) -> Form | None:
        return _read(_taught_form, self._taught.get(sign_key(word)))

    def pose(self, word: str) -> Form | None:
        return _read(_pose_form, self._poses.get(sign_key(word)))


def _read(reader: Callable[[Path], T], file: str | None) -> T | None:
    if file is None:
        return None
    try:
        status = Path(file).stat()
    except OSError:  # it has just been removed
        return None
    return _read_once(reader, file, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=8192)
def _read_once(reader: Callable[[Path], Any], file: str, version: object) -> Any:
    try:
        return reader(Path(file))
    except (InputError, OSError) as error:
        _log.warning("%s; the robot does not sign with this file", error)
        return None


def _video(file: Path) -> tuple[str, float]:
    try:
        with av.open(file, metadata_errors="ignore") as video:
            length_s = (video.duration or 0) / av.time_base
            if video.streams.video and not length_s:  # as a browser records it
                packets = video.demux(video=0)
                length_s = max((float(p.pts * p.time_base) for p in packets if p.pts), default=0)
            if video.streams.video and length_s:
                return file.name, length_s
    except av.FFmpegError:
        pass
    raise InputError(f"{file}: not a whole video")


def _taught_form(file: Path) -> Form:
    """Of the example whose length is the most usual."""
    examples = sorted(read_sign(file).examples, key=len)
    return _form(file, examples[len(examples) // 2])


def _pose_form(file: Path) -> Form:
    """Of the largest person."""
    recording = keypoint_files.read(file)
    resampler, ticks = Resampler(), []
    for t, people in recording.frames():
        if t > MAX_FILE_S:
            raise InputError(f"{file}: is longer than {MAX_FILE_S:.0f} s, so it is no single sign")
        points = max(people.values(), key=_shoulder_width, default=kp.no_points())
        ticks += [tick for _, tick in resampler.push(t, points)]
    return _form(file, utterance_of(np.stack(ticks), recording.size[0] / recording.size[1]))


def _shoulder_width(points: kp.Points) -> float:
    return float(np.ptp(points[kp.SHOULDERS, 0]) * points[kp.SHOULDERS, 3].all())


def _form(file: Path, utterance: Utterance) -> Form:
    try:
        form = form_of_utterance(utterance)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if len(form) > MAX_SIGN_S * RATE_HZ:
        raise InputError(f"{file}: its hands are up for more than {MAX_SIGN_S:.0f} s")
    return form
