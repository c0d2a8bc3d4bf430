import gzip
import json

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.recordings.tiers import TierPatterns
from sign_turntaking.recordings.video import VideoWriter
from test.support import puppet
from test.support.corpus import write_synthetic
from training.common.index_tables import read_table
from training.common.tracked_videos import TrackedClip, tracked_files
from training.turntaking.config import SplitSettings
from training.turntaking.data import dgs
from training.turntaking.data.annotations import read_sides
from training.turntaking.data.composer import compose
from training.turntaking.data.dialogues import DialogueCorpus
from training.turntaking.data.motion import read_motion
from training.turntaking.data.prepared import Prepared, prepare
from training.turntaking.data.repertoire import Repertoire, cut_phrase
from training.turntaking.data.unlabelled import monologue_sides
from training.turntaking.splits import split_corpus


def rewrite(path, change):
    path.write_bytes(
        gzip.compress(json.dumps(change(json.loads(gzip.decompress(path.read_bytes())))).encode())
    )


def test_openpose_is_read_by_camera_name_whatever_is_missing_or_extra(tmp_path):
    written = write_synthetic(tmp_path, "d", seconds=3)

    def roughen(cameras):
        a, b = cameras
        for frame in a["frames"].values():
            small = {
                name: [value / 3 for value in values] for name, values in frame["people"][0].items()
            }
            frame["people"].insert(0, small)
        frames = {
            key: frame for key, frame in reversed(b["frames"].items()) if not 50 <= int(key) < 75
        }
        del frames[max(frames, key=int)]
        return [
            {"frames": frames} | {k: v for k, v in b.items() if k != "frames"},
            a | {"camera": "c"},
            a,
        ]

    path = tmp_path / dgs.OPENPOSE.format(name="d")
    rewrite(path, roughen)
    motion = read_motion([path], robot=False)
    assert motion.points.shape[1] == 89
    assert motion.aspects == (4 / 3, 4 / 3)
    np.testing.assert_allclose(
        motion.points[0, :30, :, :2], written.points[0, :30, :, :2], atol=0.005
    )
    assert [bool(motion.points[1, frame].any()) for frame in (29, 31, 43, 46)] == [
        True,
        False,
        False,
        True,
    ]


def test_prepare_lists_what_it_skips_and_redoes_only_what_changed(tmp_path):
    folder = tmp_path / "dgs"
    for name in ("good", "one_camera", "cut_off", "no_file", "joke"):
        write_synthetic(folder, name, seconds=2)
    path = {
        name: folder / dgs.OPENPOSE.format(name=name)
        for name in ("one_camera", "cut_off", "no_file")
    }
    rewrite(path["one_camera"], lambda cameras: cameras[:1])
    path["cut_off"].write_bytes(path["cut_off"].read_bytes()[:500])
    path["no_file"].unlink()
    (folder / dgs.INDEX).write_text("id,format,a,b,openpose,eaf\njoke,Joke,1,1,1,1\n")
    corpus = DialogueCorpus(kind="dgs", folder=folder)
    (good,), skipped = prepare(corpus, tmp_path / "cache", workers=1)
    causes = {
        "one_camera": "camera b1",
        "cut_off": "not a whole",
        "no_file": "no such file",
        "joke": "Joke",
    }
    assert skipped.keys() == causes.keys()
    assert all(cause in skipped[name] for name, cause in causes.items())
    assert good.participants == ("p1", "p2")
    assert "composed" in corpus.title
    made = (good.folder / "points.npy").stat().st_mtime_ns
    write_synthetic(folder, "cut_off", seconds=2)
    assert [d.name for d in prepare(corpus, tmp_path / "cache", workers=1)[0]] == [
        "cut_off",
        "good",
    ]
    assert (good.folder / "points.npy").stat().st_mtime_ns == made


@pytest.mark.parametrize("name", ["CACHE_VERSION", "network_files.SHA256"])
def test_a_cache_of_another_version_or_tracker_is_rebuilt(tmp_path, monkeypatch, name):
    write_synthetic(tmp_path, "d", seconds=2)
    corpus = DialogueCorpus(kind="dgs", folder=tmp_path)
    video = VideoWriter(tmp_path / "black.mp4")
    video.write(0, np.zeros((64, 64, 3), np.uint8))
    video.close()

    def entries():
        (dialogue,), _ = prepare(corpus, tmp_path / "cache", workers=1)
        return {dialogue.folder, *tracked_files([tmp_path / "black.mp4"], tmp_path / "cache", 1)}

    before = entries()
    assert entries() == before
    monkeypatch.setattr(f"training.common.hashes.{name}", {"": "other"})
    after = entries()
    assert after.isdisjoint(before)
    assert all(entry.exists() for entry in after)


def test_a_pose_file_per_signer_is_aligned_by_time(sign_data):
    motion = read_motion(
        [sign_data / "pose_files" / n for n in ("mediapipe.pose", "openpose.pose")], robot=False
    )
    assert motion.points.shape == (2, 116, 137, 4)
    assert (motion.points[:, 50, kp.SHOULDERS, 3] > 0).all()


def test_unknown_tiers_are_listed_and_can_be_named(tmp_path):
    write_elan(tmp_path / "a.eaf", {"RH x": Tier((Span(0, 9),)), "RH y": Tier((Span(5, 20),))})
    with pytest.raises(InputError, match="its tiers: RH x, RH y"):
        read_sides(tmp_path / "a.eaf")
    sides = read_sides(
        tmp_path / "a.eaf", TierPatterns(signers=("x", "y"), glosses="[RL]H {signer}")
    )
    assert sides[1].glosses == (Span(5, 20),)


def test_corrected_turns_overrule_the_signing_tier(tmp_path):
    tiers = {
        "turn_A": (Span(100, 900), Span(3000, 3500)),
        "signing_A": (Span(0, 400), Span(2000, 2500)),
    }
    write_elan(tmp_path / "a.eaf", {name: Tier(spans) for name, spans in tiers.items()})
    assert read_sides(tmp_path / "a.eaf")[0].glosses == (Span(100, 400), Span(3000, 3500))


def test_of_the_swedish_corpuss_own_tiers_only_the_glosses_count(sign_data):
    (path,) = (sign_data / "sts/original").iterdir()
    first, second = read_sides(path)
    assert (first.participant, second.participant) == ("S001", "S002")
    assert len(first.glosses) > len(first.sentences) > 0


def test_splits_keep_their_shares_and_can_keep_signers_apart(tmp_path):
    dialogues = [
        Prepared(f"d{i}", tmp_path, "", 900, (1, 1), (f"s{i // 4}", f"t{i // 2}"), False)
        for i in range(40)
    ]
    splits = split_corpus(dialogues, SplitSettings())
    assert [len(parts) for parts in splits.values()] == [32, 4, 4]
    assert (
        splits
        == split_corpus(dialogues, SplitSettings())
        != split_corpus(dialogues, SplitSettings(seed=1))
    )
    apart = split_corpus(dialogues, SplitSettings(by="signer"))
    signers = [
        {name for part in parts for name in part.dialogue.participants} for parts in apart.values()
    ]
    assert sum(map(len, signers)) == len(set.union(*signers)) == 30


def test_composed_hands_are_up_for_the_glosses_and_down_in_long_silences(demo_frames):
    part = demo_frames[:130]
    clip = TrackedClip(
        np.array([f.t for f in part]), np.array([f.partner.points for f in part]), part[0].size
    )
    active = np.zeros(900, bool)
    active[[*range(40), *range(50, 90), *range(400, 405), *range(860, 900)]] = True
    phrase = cut_phrase(clip)
    repertoire = Repertoire([phrase], [], [np.concatenate([phrase.sign] * 3)])
    for seed in range(10):
        depth = kp.wrist_depth(compose(active, repertoire, np.random.default_rng(seed)))
        assert np.median(depth[active]) < min(depth[250:350].min(), depth[600:800].min())
        assert min(depth[250:350].min(), depth[600:800].min()) > 0.75


def test_an_unlabelled_recording_is_labelled_where_its_hands_are_up_and_moving():
    points = np.array(puppet.resting(1) + puppet.signing(2) + puppet.holding(1) + puppet.resting(1))
    signer, listener = monologue_sides(kp.in_body_units(points, 4 / 3))
    first = signer.glosses[0]
    assert (first.start_ms, first.end_ms) == pytest.approx((1000, 3100), abs=100)
    assert not any(span.start_ms < 3600 < span.end_ms for span in signer.glosses)
    assert not listener.glosses


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,x y\n",
        "\ufeffA;B\r\n\r\n1; x y\r\n;\r\n",
        "Title\n\na\tb\n1\tx y\t\n",
        'a,b\n"1","x y"',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8", newline="")
    assert read_table(tmp_path / "t.csv", ["a", "b"]) == [{"a": "1", "b": "x y"}]
