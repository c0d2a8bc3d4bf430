"""A folder of clips. The demo's real signs stand in for another language's."""

import shutil

import pytest

from sign_translation.signs.taught_signs import TaughtSigns
from sign_turntaking.teaching import dictionary
from test.support import footage, puppet, splicing
from test.support.pose_files import save_frames

CLIPS = {"AIDE.pose": "help", "Élève_1.pose": "student", "élève_2.pose": "student"}


@pytest.fixture
def folder(tmp_path):
    for name, sign in CLIPS.items():
        add(tmp_path / "clips" / name, sign)
    return tmp_path / "clips"


@pytest.fixture
def store(tmp_path):
    return TaughtSigns(tmp_path / "signs")


@pytest.fixture
def teach(command, folder, store, monkeypatch):
    monkeypatch.setattr(dictionary, "usable_cores", lambda: 1)
    options = ["--translation-model", "open", "-p", f"taught_signs={store.folder}"]
    return lambda *more: command("sign-turntaking", "teach", folder, *more, *options)


def add(path, sign):
    save_frames(path, splicing.spliced(sign, rest_s=0.4))


def taught(store):
    return {sign.word: len(sign.examples) for sign in store.read()[0]}


def test_a_bad_clip_is_named_and_costs_nothing_else(teach, folder, store, caplog, monkeypatch):
    monkeypatch.setattr(dictionary, "usable_cores", lambda: 2)
    (folder / "broken.mp4").write_text("half a video")
    save_frames(folder / "still.pose", puppet.frames(puppet.resting(1)))
    add(folder / "élève_3.pose", "help")
    add(folder / "topic/one.pose", "yes")
    add(folder / "topic/two.pose", "student")
    status, output, _ = teach()
    assert (status, taught(store)) == (0, {"aide": 1, "Élève": 2})
    assert "Taught 2 of 5 words" in output
    assert "warnings explain: 'broken', 'still', 'topic'." in output
    for fault in ("broken.mp4: not readable", "still.pose: no signing", "it: élève_3.pose"):
        assert fault in caplog.text
    settings = {"translation_model": "open", "taught_signs": str(store.folder)}
    (final,) = footage.finals(footage.converse(splicing.spliced("student"), **settings))
    assert (final.reading.text, final.reading.understood) == ("Élève", True)


def test_a_later_run_tracks_only_what_is_new(teach, folder, store, monkeypatch, caplog):
    tracked, track = [], dictionary._track

    def interrupted_once(settings, fps, entry):
        tracked.append(entry.word)
        if len(tracked) == 2:
            raise KeyboardInterrupt
        return track(settings, fps, entry)

    monkeypatch.setattr(dictionary, "_track", interrupted_once)
    assert "The same command goes on" in teach("--replace")[1]
    assert taught(store) == {"aide": 1}
    assert "from the same clips: 1 word." in teach("--replace")[1]
    assert tracked == ["aide", "Élève", "Élève"]

    shutil.copy(folder / "AIDE.pose", folder / "aide_2.pose")
    shutil.copy(folder / "AIDE.pose", folder / "secours.pose")
    assert "only with --replace: 'aide'." in teach()[1]
    assert taught(store) == {"aide": 1, "Élève": 2, "secours": 1}
    assert "may confuse 'secours' with 'aide';" in caplog.text
    teach("--replace")
    assert (taught(store)["aide"], tracked[3:]) == (2, ["secours", "aide"])


def test_a_folder_that_teaches_nothing_is_an_error(teach, folder):
    for name in CLIPS:
        (folder / name).write_text("half a file")
    status, _, error = teach()
    assert (status, "none of its words could be taught" in error) == (2, True)
