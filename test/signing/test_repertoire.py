import subprocess
import sys
import unicodedata
from shutil import copytree

import av
import numpy as np
import pytest
import safetensors.numpy

from sign_translation.common.errors import InputError
from sign_translation.meanings import Meaning
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.parameters import SigningSettings
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.signing import figure, hands
from sign_turntaking.signing.clips import Clips
from sign_turntaking.signing.lexicon import FILE_NAME, Lexicon
from sign_turntaking.signing.performance import Source
from sign_turntaking.signing.repertoire import MAX_WORDS, Repertoire
from test.support.pose_files import save_openpose


def repertoire(**settings):
    texts = {name: str(value) for name, value in settings.items()}
    return Repertoire(SigningSettings(**{"taught_signs": ""} | texts))


ASL = repertoire()


def only_part(word, signer=ASL):
    (part,) = signer.perform([word]).parts
    return part


def spelling(word, signer=ASL):
    return "".join(letter.symbol for letter in only_part(word, signer).letters)


def during(performance, span):
    """The points of a part or a letter, in body units."""
    frames = slice(round(span.start_s * 30), round(span.end_s * 30))
    return kp.in_body_units(performance.points[frames], 1.0)


def write_video(path, seconds):
    with av.open(path, "w") as file:
        stream = file.add_stream("mpeg4", rate=10, width=32, height=32)
        for _ in range(round(10 * seconds)):
            file.mux(stream.encode(av.VideoFrame(32, 32, "yuv420p")))
        file.mux(stream.encode())


def write_pose(path, points, fps=30):
    return save_openpose(path, points[:, None] * (720, 720, 1, 1), (720, 720), fps)


def teach(folder, word, like, meaning=None):
    example = utterance_of(ASL.perform([like]).points, 1.0)
    TaughtSigns(folder).save(TaughtSign(word, [example], meaning=meaning))


def test_a_row_goes_from_rest_to_rest_smoothly_with_the_hand_up_between_its_words():
    row = ASL.perform(["hello", "please", "wait", "fs-Jazz", "17"])
    body = kp.in_body_units(row.points, 1.0)
    assert row.points.dtype == np.float32
    assert np.allclose(row.points[[0, -1]], ASL.rest, atol=1e-6)
    assert (row.points[:, : kp.FACE.start, 3] == 1).all()
    assert np.linalg.norm(np.diff(body[..., :2], axis=0), axis=-1).max() < 0.25
    signing = slice(round(row.parts[0].start_s * 30), round(row.parts[-1].end_s * 30))
    assert body[signing, kp.WRISTS[1], 1].max() < 0.9
    times = [time for part in row.parts for time in (part.start_s, part.end_s)]
    assert times == sorted(set(times))
    assert times[-1] < row.duration_s


def test_the_arms_keep_their_length_and_end_at_the_hands():
    body = kp.in_body_units(ASL.perform(["hello", "doctor", "fs-a"]).points, 1.0)[..., :3]
    upper = np.linalg.norm(body[:, kp.ELBOWS] - body[:, kp.SHOULDERS], axis=-1)
    lower = np.linalg.norm(body[:, kp.WRISTS] - body[:, kp.ELBOWS], axis=-1)
    assert np.allclose(upper, figure.UPPER_ARM, atol=0.01)
    assert np.allclose(lower, figure.FOREARM, atol=0.01)
    assert np.array_equal(body[:, kp.WRISTS], body[:, [hand.start for hand in kp.HANDS]])


def test_a_hand_that_turns_over_and_closes_keeps_its_bones():
    fist = hands.turned(Lexicon(MODELS / "asl_letters").form("s")[0, 1], (0, 3, 0))
    ends = np.stack([hands.RELAXED, fist])
    way = hands.between(ends[:1], ends[1:], np.linspace(0, 1, 9))
    assert np.allclose(way[[0, -1]], ends, atol=1e-4)
    shortest = hands.length(hands.bones_of(ends)).min(0)
    assert (hands.length(hands.bones_of(way)) > 0.999 * shortest).all()


@pytest.mark.parametrize("word", ["thank you", "THANK-YOU", "Thank_you!", "merci|thank you"])
def test_case_punctuation_and_other_wordings_give_one_sign(word):
    assert (only_part(word).word, only_part(word).source) == (word, Source.LEXICON)
    assert np.array_equal(ASL.perform([word]).points, ASL.perform(["thank you"]).points)


@pytest.mark.parametrize(
    ("word", "letters"),
    [
        ("FS-Help", "help"),
        ("xq|zq", "xq"),
        ("Zoë", "zoe"),
        (unicodedata.normalize("NFD", "José"), "jose"),
        ("Søren-Groß", "sorengross"),
        ("help'd", "helpd"),
        ("B12", "b12"),
        ("help 12", "12"),
    ],
)
def test_what_has_no_sign_is_spelled(word, letters):
    assert (only_part(word).source, spelling(word)) == (Source.SPELLED, letters)
    assert ASL.form_of(word) is None


def test_only_j_and_z_move_and_a_doubled_letter_slides_outward():
    row = ASL.perform(["fs-jazll"])
    tips = [during(row, letter)[:, kp.RIGHT_HAND][:, [8, 20], 0] for letter in row.parts[0].letters]
    assert [np.ptp(each, axis=0).max() > 0.2 for each in tips] == [True, False, True, False, False]
    assert tips[4].mean() < tips[3].mean() - 0.15 < 0


@pytest.mark.parametrize("word", ["", "?", "5€", "3.5", "1/2", "-4", "Иван", "fs-"])
def test_what_cannot_be_spelled_is_refused_by_name(word):
    with pytest.raises(InputError) as refusal:
        ASL.perform(["hello", word])
    assert str(refusal.value).startswith(repr(word))


@pytest.mark.parametrize("row", [["yes"] * (MAX_WORDS + 1), ["x" * 10**7], "hello"])
def test_a_row_past_the_limit_is_refused(row):
    with pytest.raises(InputError, match=r"at most|a list"):
        ASL.perform(row)


def test_an_empty_row_takes_no_time():
    row = ASL.perform([])
    assert (row.duration_s, row.parts, row.points.shape) == (0, (), (0, 137, 4))


def test_a_card_shows_a_phrase_and_the_signs_for_yes_and_no():
    assert ASL.form_of("help please").duration_s > ASL.form_of("help").duration_s + 0.5
    assert [ASL.form_of_meaning(each).parts[0].word for each in ("yes", "no")] == ["yes", "no"]


def test_other_models_show_nothing_of_asl(tmp_path):
    own = copytree(MODELS / "open", tmp_path / "own", ignore=lambda *_: ["model.safetensors"])
    for model in (own, "open", "dgs"):
        assert repertoire(translation_model=model).form_of("computer|help") is None
        assert repertoire(translation_model=model).form_of_meaning("yes") is None
        with pytest.raises(InputError, match="'7': has no sign"):
            repertoire(translation_model=model).perform(["7"])
    with pytest.raises(InputError, match="set spelling_model"):
        repertoire(translation_model=own).perform(["help"])
    assert spelling("help", repertoire(translation_model=own, spelling_model="asl_letters"))
    german = repertoire(translation_model="dgs")
    assert spelling("Tür", german) == "tur"
    assert not np.array_equal(german.perform(["fs-t"]).points, ASL.perform(["fs-t"]).points)


def test_a_taught_sign_may_mean_yes_or_be_a_letter(tmp_path):
    signer = repertoire(translation_model="open", taught_signs=tmp_path)
    teach(tmp_path, "oui", "hello", Meaning.YES)
    teach(tmp_path, "fs-я", "please")
    assert signer.form_of_meaning("yes").parts[0].word == "oui"
    assert spelling("Яя", signer) == "яя"


def test_each_new_file_goes_before_the_sources_below_it(tmp_path):
    signer = repertoire(screen_clips=tmp_path, taught_signs=tmp_path, sign_poses=tmp_path)
    assert only_part("help", signer).source == Source.LEXICON
    write_pose(tmp_path / "help.pose", ASL.perform(["please"]).points)
    assert only_part("help", signer).source == Source.POSE
    teach(tmp_path, "Help", "hello")
    assert only_part("help", signer).source == Source.TAUGHT
    taught = signer.perform(["help"])
    write_video(tmp_path / "HELP.mp4", 2)
    write_video(tmp_path / "xq.mp4", 1)
    row = signer.perform(["help", "xq"])
    assert [(p.source, p.video, round(p.end_s - p.start_s, 2)) for p in row.parts] == [
        (Source.VIDEO, "HELP.mp4", 2),
        (Source.VIDEO, "xq.mp4", 1),
    ]
    assert np.allclose(during(row, row.parts[0])[0], during(taught, taught.parts[0])[0], atol=1e-5)
    assert np.allclose(during(row, row.parts[1]), kp.in_body_units(signer.rest, 1.0), atol=1e-5)


def test_clips_are_found_by_their_text_but_not_through_a_link(tmp_path):
    folder = tmp_path / "clips"
    folder.mkdir()
    for path in (folder / "what_s_up.png", folder / "What's up.MP4", tmp_path / "secret.png"):
        path.touch()
    (folder / "secret.png").symlink_to(tmp_path / "secret.png")
    clips = Clips(str(folder))
    assert clips.find("Hello\nWhat's up?").name == "What's up.MP4"
    assert clips.find("what_s_up.png").name == "what_s_up.png"
    assert clips.find("secret") is None


def _left_handed(points):
    mirrored = points * (-1, 1, 1, 1) + (1, 0, 0, 0)
    for left, right in (kp.HANDS, kp.SHOULDERS, kp.ELBOWS, kp.WRISTS):
        mirrored[:, left], mirrored[:, right] = mirrored[:, right].copy(), mirrored[:, left].copy()
    return mirrored


def _with_losses(points):
    lossy = points.copy()
    lossy[:, kp.LEFT_HAND] = lossy[22:25, kp.RIGHT_HAND] = lossy[30, kp.RIGHT_HAND.stop - 1] = 0
    return lossy


def _with_rests(points):
    rest = np.repeat(points[:1], 90, 0)
    return np.concatenate([rest, points[:14], points[14::-1], rest, points, rest])


@pytest.mark.parametrize(
    ("changed", "fps"),
    [
        (lambda points: points[::2], 15),
        (lambda points: np.repeat(points, 2, 0), 60),
        (_left_handed, 30),
        (_with_losses, 30),
        (_with_rests, 30),
    ],
)
def test_a_pose_file_gives_its_sign_however_it_was_recorded(tmp_path, changed, fps):
    original = ASL.perform(["please"])
    name = unicodedata.normalize("NFD", "S'IL_VOUS_PLAÎT.POSE")
    write_pose(tmp_path / name, changed(original.points), fps)
    row = repertoire(sign_poses=tmp_path).perform(["s'il vous plaît"])
    shown, meant = (during(each, each.parts[0])[..., :2] for each in (row, original))
    assert row.parts[0].source == Source.POSE
    assert abs(len(shown) - len(meant)) < 0.35 * len(meant)
    nearest = np.linalg.norm(shown[:, None] - meant, axis=-1)[..., 25:67].max(-1).min(1)
    assert np.median(nearest) < 0.08
    assert nearest.max() < 0.3


def test_real_files_of_both_trackers_are_signed(sign_data):
    signer = repertoire(sign_poses=sign_data / "pose_files")
    row = signer.perform(["mediapipe", "openpose"])
    assert [part.source for part in row.parts] == [Source.POSE, Source.POSE]
    assert 0 < row.points[:, :67, :2].min() < row.points[:, :67, :2].max() < 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("xq.pose", "not a whole .pose file"),
        ("XQ.pose", "it shows no raised hand"),
        ("xq.mp4", "not a whole video"),
    ],
)
def test_a_useless_file_is_named_once_and_the_word_is_spelled(tmp_path, caplog, name, cause):
    whole = write_pose(tmp_path / name, np.repeat(ASL.rest[None], 30, 0))
    if "whole" in cause:
        whole.write_bytes(whole.read_bytes()[:5000])
    signer = repertoire(sign_poses=tmp_path, screen_clips=tmp_path)
    assert spelling("xq", signer) == spelling("xq", signer) == "xq"
    assert [f"{whole}: {cause}" in message for message in caplog.messages] == [True]


def test_a_missing_folder_and_a_damaged_or_newer_lexicon_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"sign_poses: .* no such folder"):
        repertoire(sign_poses=tmp_path / "none")
    (tmp_path / FILE_NAME).write_bytes((MODELS / "asl" / FILE_NAME).read_bytes()[:-9])
    with pytest.raises(InputError, match="not a lexicon"):
        Lexicon(tmp_path)
    safetensors.numpy.save_file({}, tmp_path / FILE_NAME, {"format_version": "2"})
    with pytest.raises(InputError, match="only format_version 1"):
        Lexicon(tmp_path)


def test_signing_loads_neither_torch_nor_ros(tmp_path):
    write_pose(tmp_path / "xq.pose", ASL.perform(["please"]).points)
    program = f"""
import sys
from sign_turntaking.signing.repertoire import Repertoire, SigningSettings
Repertoire(SigningSettings(sign_poses={str(tmp_path)!r})).perform(["help", "xq", "7"])
sys.exit(" ".join({{"torch", "rclpy"}} & sys.modules.keys()) or 0)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
