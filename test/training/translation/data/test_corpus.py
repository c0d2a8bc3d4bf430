import gzip
import pickle
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from training.common.tracked_videos import read_footage
from training.translation.data import signjoey
from training.translation.data.audit import Seen, audit
from training.translation.data.config import ClipCorpus
from training.translation.data.corpus import read_corpus
from training.translation.data.homonym_lists import HomonymSource, read_homonyms


def read(folder, kind="table", **settings):
    corpus = ClipCorpus.parse({"kind": kind, "folder": folder, **settings}, "corpus")
    return read_corpus(corpus, folder / "cache")


def write_table(folder, rows, header="clip,signer,gloss,text"):
    folder.mkdir(exist_ok=True)
    (folder / "index.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    return folder


def labels(clips):
    return sorted((c.name, c.signer, c.split, c.glosses, c.words) for c in clips)


def test_a_split_is_70_20_10_and_depends_on_the_seed_alone(tmp_path):
    rows = [f"{i}.mp4,ann,REGEN {i},es regnet {i}" for i in range(100)]
    clips = read(write_table(tmp_path, rows))
    assert Counter(clip.split for clip in clips) == {"train": 70, "test": 20, "val": 10}
    assert labels(read(write_table(tmp_path, rows[::-1]))) == labels(clips)
    assert labels(read(tmp_path, split_seed=2)) != labels(clips)


def test_a_table_reads_the_same_from_a_spreadsheet(tmp_path):
    clean = read(write_table(tmp_path, ["train/a.mp4,x,SONNE,schön", "dev/b.mp4,y,REGEN,nass"]))
    text = "Video;Speaker;GLOSS;Text\r\n\r\ntrain\\a.mp4; x ;sonne;scho\u0308n\r\n"
    text += "dev/b.mp4;y;Regen;nass\r\n;;;"
    (tmp_path / "index.csv").write_text(text, encoding="utf-8-sig")
    assert labels(read(tmp_path)) == labels(clean)
    assert [clip.split for clip in clean] == ["train", "val"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a.mp4,A,train", "b.mp4,B,tset"], "did you mean 'test'"),
        (["a.mp4,A,train", "b.mp4,B,"], "b.mp4 has none"),
        (["a.mp4,,train"], "both gloss and text"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(write_table(tmp_path, rows, "clip,gloss,split"))


def test_a_misspelt_column_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="'splt'; did you mean 'split'"):
        read(write_table(tmp_path, ["a.mp4,A,test"], "clip,gloss,splt"))


def test_the_audit_counts_sentences_and_signers_and_refuses_a_copy(tmp_path):
    rows = ["a.mp4,ann,A,es regnet,train", "b.mp4,bo,A,Es regnet,test", "c.mp4,ann,B,sonne,dev"]
    write_table(tmp_path, rows, "clip,signer,gloss,text,split")
    findings = audit(read(tmp_path), Seen(), tmp_path)
    assert [findings[s]["with_a_trained_sentence"] for s in ("val", "test")] == [0, 1]
    assert [findings[s]["by_a_trained_signer"] for s in ("val", "test")] == [1, 0]
    for name in ("a.mp4", "b.mp4"):
        (tmp_path / name).write_bytes(b"the same video")
    with pytest.raises(InputError, match=r"a.mp4 \(train\) and b.mp4 \(test\) are the same clip"):
        audit(read(tmp_path), Seen(), tmp_path)


def test_pretraining_on_a_held_out_clip_is_refused_unless_it_is_kept_out(tmp_path):
    own = write_table(tmp_path / "own", ["train/a.mp4,x,A,a", "dev/b.mp4,x,B,b"])
    big = write_table(
        tmp_path / "big", ["train/b.npy,x,B,b", "train/c.npy,x,C,c", "dev/d.npy,x,D,d"]
    )
    with pytest.raises(InputError, match=r"dev/b.mp4 is held out .* pre-training"):
        audit(read(own), Seen().including(read(big)), own)
    kept = read(big, keep_out={"kind": "table", "folder": own})
    assert [clip.name for clip in kept] == ["train/c.npy", "dev/d.npy"]
    assert audit(read(own), Seen().including(kept), own)["val"]["clips"] == 1


def test_the_official_phoenix_layout_with_frames_in_order(tmp_path):
    root = tmp_path / "PHOENIX-2014-T"
    (root / "annotations/manual").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        lines = f"name|start|speaker|orth|translation\n{split}-1|-1|S1|loc-NORD WIND|es weht"
        (root / f"annotations/manual/PHOENIX-2014-T.{split}.corpus.csv").write_text(lines)
    frames = root / "features/fullFrame-210x260px/train/train-1"
    frames.mkdir(parents=True)
    for number in (10, 2, 1):
        cv2.imwrite(str(frames / f"images{number:04}.png"), np.full((26, 21, 3), number, np.uint8))
    first, *others = read(tmp_path, "phoenix", full_stop=True)
    assert (first.glosses, first.text) == (("LOC-NORD", "WIND"), "es weht .")
    assert [clip.split for clip in others] == ["val", "test"]
    shown = [(t, picture[0, 0, 0]) for t, picture in read_footage(first.source.path)]
    assert shown == [(0, 1), (0.04, 2), (0.08, 10)]


def test_signjoeys_own_file_is_read(sign_data):
    clips = signjoey.read_file(sign_data / "phoenix/signjoey/phoenix14t.dev", "val")
    assert (len(clips), clips[0].glosses) == (519, ("DRUCK", "TIEF", "KOMMEN"))


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


class Nested(Touch):
    def __reduce__(self):
        return torch.storage._load_from_bytes, (pickle.dumps(Touch(self.path), 2),)


def test_a_signjoey_file_gives_its_tensors_and_runs_no_code(tmp_path):
    def write(sign):
        record = {"name": "a", "signer": "s", "gloss": "A", "text": "a .", "sign": sign, "more": 1}
        (tmp_path / "data.dev").write_bytes(gzip.compress(pickle.dumps([record])))

    write(vectors := torch.randn(5, 3))
    np.testing.assert_array_equal(signjoey.read_clips(tmp_path)[0].source, vectors)
    for payload in (Touch, Nested):
        write(payload(tmp_path / "ran"))
        with pytest.raises(InputError, match="not a SignJoey data file"):
            signjoey.read_clips(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_file_that_unpacks_beyond_the_limit_is_refused(tmp_path):
    (tmp_path / "data.dev").write_bytes(gzip.compress(pickle.dumps(bytes(80 * 2**20)), 9))
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        signjoey.read_clips(tmp_path)


def test_elan_gives_sentences_with_their_glosses_on_the_videos_clock(tmp_path):
    tiers = {
        "R_A": Tier((Span(100, 400, "ich"), Span(500, 900, "ESSEN1"), Span(3000, 3200, "JA"))),
        "L_A": Tier((Span(520, 880, "ESSEN1"),)),
        "Text_A": Tier((Span(0, 1000, "ich esse"),), "p1"),
    }
    (tmp_path / "talk [1]_A.mp4").touch()
    write_elan(file := tmp_path / "talk [1].eaf", tiers, [tmp_path / "talk [1]_A.mp4"])
    file.write_text(
        file.read_text().replace("<MEDIA_DESCRIPTOR", '<MEDIA_DESCRIPTOR TIME_ORIGIN="2000"')
    )
    layout = {"videos": {"A": "{name}_A.mp4"}, "gloss_tiers": "[RL]_{signer}"}
    (clip,) = read(tmp_path, "elan", elan=layout)
    assert (clip.signer, clip.glosses, clip.text) == ("p1", ("ICH", "ESSEN1"), "ich esse")
    assert (clip.source.start_s, clip.source.end_s) == (2, 3)
    with pytest.raises(InputError, match="its tiers: R_A, L_A, Text_A"):
        read(tmp_path, "elan")


@pytest.mark.parametrize(("method", "text"), [("wordset", "viele wörter"), ("bleu", "ähnlich")])
def test_alignment_takes_the_best_lines_text_and_leaves_held_out_text(tmp_path, method, text):
    lines = [
        "orth|translation",
        "WIND X NORD X X X WEST X REGEN|viele wörter",
        "NORD WEST WIND|ähnlich",
    ]
    (tmp_path / "lines.csv").write_text("\n".join(lines), encoding="utf-8")
    write_table(tmp_path, ["train/a,x,loc-NORD-WEST WIND REGEN,old", "dev/b,x,WIND,its own"])
    clips = read(tmp_path, alignment={"method": method, "lines": tmp_path / "lines.csv"})
    assert [clip.text for clip in clips] == [text, "its own"]


def test_homonyms_are_forms_with_several_senses_not_words_with_several_signs(tmp_path, command):
    tokens = [
        ("BUTTER1A^", "BUTTER1A*"),
        ("BUTTER1A^*", "FARBE2"),
        ("JA1^", "JA1"),
        ("JA2^", "JA2"),
    ]
    tokens += [("NEIN1^", "NEIN1A"), ("NEIN1^", "NEIN1B")]
    tiers = {
        name: Tier(tuple(Span(i * 100, i * 100 + 90, t[column]) for i, t in enumerate(tokens)))
        for column, name in enumerate(["Gebärde_r_A", "Lexem_Gebärde_r_A"])
    }
    write_elan(tmp_path / "talk.eaf", tiers)
    assert command("training", "homonyms", tmp_path, "--out", tmp_path / "list.csv")[0] == 0
    found = read_homonyms(HomonymSource(path=tmp_path / "list.csv"))
    assert {form: set(senses) for form, senses in found.items()} == {
        "BUTTER1A^": {"butter", "farbe"}
    }
    assert command("training", "homonyms", tmp_path, "--out", tmp_path / "list.csv")[0] == 2


def test_a_sign_with_a_single_clip_is_trained_on(tmp_path):
    rows = [f"rare{i}.mp4,RARE{i}" for i in range(20)] + [f"{i}.mp4,COMMON" for i in range(20)]
    clips = read(write_table(tmp_path, rows, "clip,gloss"))
    assert {clip.split for clip in clips if clip.name.startswith("rare")} == {"train"}
    common = Counter(clip.split for clip in clips if clip.glosses == ("COMMON",))
    assert common == {"train": 14, "test": 4, "val": 2}


def test_signjoey_files_need_no_features_or_signer_for_glosses_to_text(tmp_path):
    records = [{"name": "a", "gloss": "REGEN", "text": "es regnet", "num_frames": 40}]
    records.append({"name": "b", "gloss": "WIND", "text": "es weht", "sign": None})
    (tmp_path / "data.dev").write_bytes(gzip.compress(pickle.dumps(records)))
    found = [(clip.glosses, clip.text, clip.source) for clip in signjoey.read_clips(tmp_path)]
    assert found == [(("REGEN",), "es regnet", None), (("WIND",), "es weht", None)]
