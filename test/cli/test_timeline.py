import numpy as np
import pytest
from PIL import ImageColor

from sign_turntaking.core.events import Action
from sign_turntaking.outputs.timeline import MARK_COLOURS, timeline_picture
from sign_turntaking.outputs.transcript import Transcript
from test.support import footage


def test_each_claim_is_marked_at_its_time(demo_events):
    transcript = Transcript("robot")
    for event in demo_events:
        transcript.add(event)
    picture = np.asarray(timeline_picture(transcript))
    row = picture[len(picture) // 2]
    (frame,) = np.nonzero((picture.max(2) < 150).sum(0) > len(picture) / 2)  # the longest lines
    (marks,) = np.nonzero((row == ImageColor.getrgb(MARK_COLOURS["claim"])).all(1))
    marks = marks[np.diff(marks, prepend=0) > 1]
    seconds = np.interp(marks, frame[[0, -1]], [0, transcript.seconds])
    claims = [each.t - transcript.origin for each in footage.decisions(demo_events, Action.CLAIM)]
    assert list(seconds) == pytest.approx(claims, abs=0.1)


def test_two_signers_get_a_row_each_even_with_no_frames():
    robot, observer = (timeline_picture(Transcript(mode)) for mode in ("robot", "observer"))
    assert observer.height > robot.height
