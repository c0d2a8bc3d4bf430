"""`run`: a recording or camera through the pipeline and into a folder."""

import math
import os
import sys
from contextlib import closing
from itertools import chain, islice, pairwise
from pathlib import Path

import cv2
from tqdm import tqdm

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Event, Input, Pictures, Question, Translation
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.process_pool import use_one_thread
from sign_turntaking.core.progress import Progress
from sign_turntaking.core.stop_signals import stop_request
from sign_turntaking.outputs.narration import FramingNotes, narrate
from sign_turntaking.outputs.overlay import Overlay
from sign_turntaking.outputs.provenance import provenance, start_from_recorded
from sign_turntaking.outputs.results import OVERLAY, Results, check_unused
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.sources import (
    Backdrops,
    asking,
    counting,
    is_camera,
    length_of,
    open_recording,
    video_files,
)
from sign_turntaking.recordings.video import VideoWriter
from sign_turntaking.turns.projection.streaming import MAX_STEP_FRAMES

_ESCAPE = 27
_SKELETON_PERIOD_S = 0.059  # in a video that is only for ELAN: every second frame of 30 fps


def run_offline(
    names: list[str],
    topics: list[str],
    settings: PipelineSettings,
    out: Path,
    *,
    question: Question | None = None,
    overlay: bool = False,
    show: bool = False,
    fps: float | None = None,
) -> None:
    settings = start_from_recorded(settings, map(Path, names))
    if show and sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        raise InputError("--show needs a screen; --overlay writes the same pictures to a file")
    check_unused(out)
    use_one_thread()
    inputs = open_recording(names, topics, fps=fps)
    pipeline = Pipeline(settings, is_replay=True)
    first = next(inputs)
    pipeline.check(first)
    if question:
        pipeline.check(question)  # so that a refusal comes before anything is written
    inputs = asking(question, chain([first], inputs))
    frames, _ = length_of(names[0], topics)
    videos = video_files(names)
    # ELAN needs a video to show. A camera's pictures go into it only on request.
    filmed = overlay or len(videos) < len(names)
    private = not overlay and any(map(is_camera, names))
    backdrops = Backdrops(names[0])
    media = [out / OVERLAY] if filmed else videos
    with stop_request() as stop, Results(out, provenance(settings), media) as results:
        writer = results.enter_context(closing(VideoWriter(out / OVERLAY))) if filmed else None
        painter, framing, drawn_at = Overlay(), FramingNotes(), -math.inf

        def keep(events: list[Event], *, ending: bool = False) -> None:
            for event in map(results.add, events):
                painter.add(event)
                origin = results.transcript.origin
                if line := narrate(event, origin, ending=ending) or framing.note(event, origin):
                    tqdm.write(line)

        def draw(frame: Frame, item: Input) -> None:
            nonlocal drawn_at
            images = item.images if isinstance(item, Pictures) else backdrops.at(frame.t)
            is_wanted = overlay or show or (images and not private)
            if not is_wanted and 0 <= frame.t - drawn_at < _SKELETON_PERIOD_S:
                return
            drawn_at = frame.t
            picture = painter.draw(frame, () if private and not show else images)
            if writer:
                kept = painter.draw(frame, ()) if private and show else picture
                writer.write(results.transcript.seconds, kept)
            if show and _shown_and_quit(picture):
                stop.set()

        # Stored keypoints go faster many at a time.
        step = MAX_STEP_FRAMES if isinstance(first, Frame) and not show else 1
        progress = results.enter_context(closing(Progress("frames", frames)))
        counted = counting(inputs, progress.advance)
        while not stop.is_set() and (items := list(islice(counted, step))):
            for events in _by_frame(pipeline.push(*items)):
                keep(events)
                if isinstance(events[0], Frame) and (writer or show):
                    draw(events[0], items[-1])
        last = pipeline.finish()
        keep(last, ending=not any(isinstance(e, Translation) and e.final for e in last))
    print(f"The timeline is {out / 'timeline.png'}; the other results lie beside it.")


def _by_frame(events: list[Event]) -> list[list[Event]]:
    """Each frame with the events that follow it. What comes before the first stands alone."""
    starts = [index for index, event in enumerate(events) if isinstance(event, Frame)]
    edges = sorted({0, *starts, len(events)})
    return [events[start:end] for start, end in pairwise(edges)]


def _shown_and_quit(picture: Image) -> bool:
    cv2.imshow("sign-turntaking", picture[..., ::-1])
    return cv2.waitKey(1) in (ord("q"), _ESCAPE)
