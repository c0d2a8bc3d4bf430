import sys

import cv2
import numpy as np

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Pictures
from sign_turntaking.parameters import TrackerSettings
from sign_turntaking.perception.tracking.tracker import Tracker
from test.support import footage
from test.support.needs import skip_without
from test.support.processes import output_of
from training.common import mirroring


def track(tracker, clip):
    return [tracker.process(t, image) for t, image in clip]


def test_hands_agree_with_holistic_at_every_precision(clip, tracker):
    skip_without("holistic")
    from test.support.holistic import compare_hands, run_holistic

    video = clip("student")[8:44]
    reference, _ = run_holistic(video)
    for each in (tracker, Tracker(TrackerSettings(precision="f32", threads=1))):
        points = np.array([frame.signers[0].points for frame in track(each, video)])
        wanted, distances = compare_hands(points, reference, 4 / 3)
        assert len(distances) >= 0.95 * wanted > 30
        assert np.median(distances) < 0.02


def test_a_mirrored_camera_swaps_the_hands(clip, tracker):
    image = clip("yes")[30][1]
    points = tracker.process(0, image).signers[0].points
    tracker.reset()
    mirrored = tracker.process(0, image[:, ::-1].copy()).signers[0].points
    assert [bool(points[hand].any()) for hand in kp.HANDS] == [False, True]
    np.testing.assert_allclose(mirroring.mirrored(mirrored)[25:, :2], points[25:, :2], atol=0.03)


def test_the_face_is_in_openposes_order(clip, tracker):
    x, y = track(tracker, clip("bird")[:3])[-1].signers[0].points[kp.FACE, :2].T
    for left_to_right in (
        range(3, 14),
        range(17, 27),
        range(31, 36),
        range(36, 40),
        range(48, 55),
        range(59, 54, -1),
    ):
        assert (np.diff(x[left_to_right]) > 0).all()
    assert (np.diff(y[[19, 37, 41, 30, 33, 51, 62, 57, 8]]) > 0).all()


def test_ids_stay_with_people_who_cross(clip, tracker):
    behind, front = clip("learn")[0][1][:, 130:410], clip("bird")[0][1][:, 150:400]
    frames = []
    for index, shift in enumerate([0] * 10 + [*range(0, 600, 8)] + [600] * 30):
        image = np.full((480, 900, 3), 190, np.uint8)
        image[:, 610 - shift : 890 - shift], image[:, 10 + shift : 260 + shift] = behind, front
        frames.append(tracker.process(index / 30, image))

    def left_to_right(frame):
        return [signer.id for signer in sorted(frame.signers, key=lambda s: s.points[0, 0])]

    assert len(frames[9].signers) == 2
    assert left_to_right(frames[-1]) == left_to_right(frames[9])[::-1]


def test_black_frames_and_a_new_resolution_keep_the_id(clip, tracker):
    image = clip("bird")[0][1]
    images = [np.zeros_like(image)] * 2 + [image] * 12 + [np.zeros_like(image)] * 3 + [image] * 2
    frames = track(tracker, footage.timed([*images, cv2.resize(image, (2592, 1944))]))
    ids = [[signer.id for signer in frame.signers] for frame in frames]
    assert (ids[0], ids[13], ids[15], ids[18], ids[19]) == ([], [0], [], [0], [0])
    np.testing.assert_allclose(
        frames[19].signers[0].points[:13, :2], frames[18].signers[0].points[:13, :2], atol=0.03
    )


def test_somebody_who_enters_a_long_empty_room_is_found_within_a_third_of_a_second(clip, tracker):
    image = clip("bird")[0][1]
    room = image.copy()
    room[:, 130:420] = image[:, 129:130]
    frames = track(tracker, footage.timed([room] * 61 + [image] * 10))
    assert [frame.t for frame in frames] == [index / 30 for index in range(71)]
    assert not any(frame.signers or frame.repeated for frame in frames[:61])
    assert frames[-1].signers


def test_an_ignored_box_holds_no_person_and_threads_change_nothing(clip, tracker):
    video = footage.side_by_side(clip("help")[15:25], clip("learn")[15:25])
    both = track(tracker, video)[-1].signers
    (right,) = track(Tracker(TrackerSettings(ignore="0 0 0.5 1", threads=1)), video)[-1].signers
    assert len(both) == 2
    assert right.points[0, 0] > 0.5
    tracker.reset()
    for one, other in zip(both, track(tracker, video)[-1].signers, strict=True):
        np.testing.assert_array_equal(one.points, other.points)


def test_the_pose_stage_imports_no_telemetry_and_nothing_heavy():
    code = "import sys, sign_turntaking.perception.stage; print(*sys.modules)"
    imported = output_of([sys.executable, "-c", code]).split()
    assert not {"openvino_telemetry", "torch", "mediapipe"} & set(imported)


def test_other_code_in_the_process_keeps_openvinos_converter():
    code = """
import importlib.util, sys, types, sign_turntaking.perception.stage, openvino
assert importlib.util.find_spec("openvino.tools.ovc")
# Importing the real converter would send a usage event.
sys.modules["openvino.tools.ovc"] = types.SimpleNamespace(convert_model="the converter")
print(openvino.convert_model, hasattr(openvino, "nothing"))
"""
    assert output_of([sys.executable, "-c", code]) == "the converter False\n"


def test_a_face_without_hands_and_hands_without_a_face_are_no_signing(tracker, clip):
    picture = clip("help")[35][1]
    for rows in (slice(0, 170), slice(260, 480)):
        tracker.reset()
        frames = [tracker.process(i / 30, picture[rows].copy()) for i in range(20)]
        assert not footage.decisions(footage.converse(frames), Action.CLAIM)
        assert all(np.isfinite(signer.points).all() for f in frames for signer in f.signers)


def test_a_five_megapixel_camera_gives_the_same_word(clip):
    large = (
        Pictures(p.t, (cv2.resize(p.images[0], (2592, 1944)),))
        for p in footage.then_held(clip("help")[::2], 0.6, lead_s=0)
    )
    assert [f.reading.text for f in footage.finals(footage.converse(footage.track(large)))] == [
        "help"
    ]
