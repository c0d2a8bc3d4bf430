"""The demo's first sign, rewritten as other tools would have stored it."""

import json

import numpy as np
import pytest
from pose_format.utils.alphapose import get_alphapose_components
from pose_format.utils.cocowholebody133_header import cocowholebody_components

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Translation
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.layouts import MEDIAPIPE_BODY
from sign_turntaking.recordings.sources import open_recording
from test.support.pose_files import SIZE, save, save_openpose
from training.turntaking.data.openpose import to_openpose

BODY_25_AS_COCO = np.r_[0:8, 9:19]  # OpenPose's COCO lacks only the middle of the hips, and feet
SWAPPED_HANDS = np.r_[kp.BODY, kp.RIGHT_HAND, kp.LEFT_HAND, kp.FACE]


@pytest.fixture
def pixels(demo_frames):
    """(frames, 1, 137, 4)"""
    return np.array([[frame.signers[0].points] for frame in demo_frames[:120]]) * (*SIZE, 1, 1)


def save_folder(folder, people_by_frame):
    for index, people in people_by_frame.items():
        (folder / f"clip_{index:012d}_keypoints.json").write_text(json.dumps({"people": people}))
    (folder / "video.yaml").write_text("{fps: 30, width: 640, height: 480}")
    return folder


def as_json(points):
    return {name: part.ravel().tolist() for name, part in to_openpose(points).items()}


def read(path):
    return np.array([[s.points for s in frame.signers] for frame in open_recording([str(path)])])


def words(path):
    events = Pipeline(PipelineSettings()).run(open_recording([str(path)]))
    return [e.reading.text for e in events if isinstance(e, Translation) and e.final]


def test_people_keep_their_ids_in_a_list_of_any_order(tmp_path, pixels):
    still = np.broadcast_to(pixels[:1] * (0.9, 0.9, 1, 1) + (640, 0, 0, 0), pixels.shape)
    both = np.concatenate([pixels, still], 1)
    steady = save_openpose(tmp_path / "steady.pose", both, (1280, 480))
    turned = np.random.default_rng(0).random(len(both)) < 0.5
    both[turned] = both[turned, ::-1]
    shuffled = save_openpose(tmp_path / "shuffled.pose", both, (1280, 480))
    np.testing.assert_array_equal(read(shuffled), read(steady))
    assert words(shuffled) == ["help"]


@pytest.mark.parametrize(("lost_frames", "ids"), [(5, {0}), (10, {0, 1})])
def test_an_id_survives_lost_frames_but_no_absence(tmp_path, pixels, lost_frames, ids):
    pixels[20 : 20 + lost_frames] = 0
    frames = open_recording([save_openpose(tmp_path / "a.pose", pixels)])
    assert {signer.id for frame in frames for signer in frame.signers} == ids


@pytest.mark.parametrize("share", [1.0, 0.3])
def test_each_hand_goes_to_its_own_arm(tmp_path, pixels, share):
    clean = read(save_openpose(tmp_path / "clean.pose", pixels))
    np.testing.assert_allclose(clean[..., 25:67, 0] * SIZE[0], pixels[..., 25:67, 0], atol=0.01)
    wrong = np.random.default_rng(0).random(len(pixels)) < share
    pixels[wrong] = pixels[wrong][..., SWAPPED_HANDS, :]
    np.testing.assert_array_equal(read(save_openpose(tmp_path / "a.pose", pixels)), clean)


def test_fractions_of_the_picture_are_read_as_pixels_are(tmp_path, pixels):
    fractions = save_openpose(tmp_path / "a.pose", pixels / (*SIZE, 1, 1))
    clean = save_openpose(tmp_path / "clean.pose", pixels)
    np.testing.assert_allclose(read(fractions), read(clean), atol=1e-6)


@pytest.mark.parametrize("shoulder_width", [1, 100])
def test_points_centred_on_the_body_are_refused(tmp_path, pixels, shoulder_width):
    left, right = pixels[0, 0, kp.SHOULDERS, :2]
    pixels[..., :2] -= (left + right) / 2
    pixels[..., :2] *= shoulder_width / np.linalg.norm(left - right)
    with pytest.raises(InputError, match="are not pixels"):
        read(save_openpose(tmp_path / "a.pose", pixels))


@pytest.mark.parametrize("layout", [cocowholebody_components, get_alphapose_components])
def test_coco_wholebody_gives_the_same_word(tmp_path, pixels, layout):
    components = layout()
    body = [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24]
    body += [24] * (len(components[0].points) - len(body))
    order = np.r_[body, kp.FACE.start + np.arange(68), kp.LEFT_HAND, kp.RIGHT_HAND]
    values = pixels[..., order, :]
    unseen = values[..., 3] == 0
    values[unseen] = (320, 240, 0, 0.1)  # these networks give every point
    assert words(save(tmp_path / "a.pose", components, values)) == ["help"]


def test_a_folder_of_openpose_json_needs_its_rate_and_size(tmp_path, pixels):
    clean = read(save_openpose(tmp_path / "clean.pose", pixels))
    save_folder(tmp_path, {index: [as_json(people[0])] for index, people in enumerate(pixels)})
    np.testing.assert_allclose(read(tmp_path), clean, atol=1e-6)
    (tmp_path / "video.yaml").unlink()
    with pytest.raises(InputError, match="OpenPose's JSON files state no frame rate or picture"):
        read(tmp_path)


def test_openpose_json_may_have_gaps_doubled_arrays_and_cocos_body(tmp_path, pixels):
    person = as_json(pixels[40, 0])
    doubled = {name: values * 2 for name, values in person.items()}
    body = np.reshape(person["pose_keypoints_2d"], (25, 3))
    coco = person | {"pose_keypoints_2d": body[BODY_25_AS_COCO].ravel().tolist()}
    nobody = {name: [] for name in person}
    save_folder(tmp_path, {1: [person], 2: [nobody], 3: [], 5: [doubled], 6: [coco]})
    frames = list(open_recording([str(tmp_path)]))
    assert [round(frame.t * 30) for frame in frames] == [0, 1, 2, 4, 5]
    first, *others = (signer for frame in frames for signer in frame.signers)
    assert [signer.id for signer in others] == [first.id] * 2
    for signer in others:
        np.testing.assert_allclose(signer.points, first.points, atol=1e-6)


@pytest.mark.parametrize(("count", "right_eye"), [(18, 14), (25, 15)])
def test_openpose_has_the_right_eye_and_ear_before_the_left(tmp_path, count, right_eye):
    body = [value for number in range(count) for value in (100 + 10 * number, 200, 1)]
    (points,) = read(save_folder(tmp_path, {0: [{"pose_keypoints_2d": body}]}))[0]
    ours = [
        MEDIAPIPE_BODY.index(name) for name in ("RIGHT_EYE", "LEFT_EYE", "RIGHT_EAR", "LEFT_EAR")
    ]
    assert points[ours, 0] * SIZE[0] / 10 - 10 == pytest.approx(right_eye + np.arange(4), abs=0.01)


@pytest.mark.parametrize(
    ("fps", "said"),
    [(1000, "1000 fps"), (600, "600 fps"), (0, "no frame rate"), (float("nan"), "nan fps")],
)
def test_an_impossible_rate_is_named_and_can_be_overruled(tmp_path, pixels, fps, said):
    path = save_openpose(tmp_path / "a.pose", pixels, fps=fps)
    with pytest.raises(InputError, match=rf"a\.pose: states {said}.*--fps"):
        open_recording([path])
    times = [frame.t for frame in open_recording([path], fps=30)]
    assert times == pytest.approx(np.arange(len(pixels)) / 30)


def test_run_takes_the_true_rate(tmp_path, pixels, command):
    path = save_openpose(tmp_path / "a.pose", pixels, fps=1000)
    status, printed = command("sign-turntaking", "run", path, "--fps", 30, "--out", tmp_path / "o")[
        :2
    ]
    assert (status, '"help"' in printed) == (0, True)
