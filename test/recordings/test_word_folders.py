import unicodedata

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.word_folders import word_clips

CAFE = unicodedata.normalize("NFD", "Café_au_lait.mp4")


def words_of(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [(str(clip.path.relative_to(folder)), clip.word) for clip in word_clips(folder)]


@pytest.mark.parametrize(
    "words",
    [
        {CAFE: "Café au lait", "HELP.MOV": "help", "St._Louis.pose": "St. Louis"},
        {"bank.mp4": "bank", "Bank (2).mp4": "bank", "bank_3.mp4": "bank", "BANK-10.mp4": "bank"},
        {"oui1.mp4": "oui", "oui2.mp4": "oui", "谢谢_1.mp4": "谢谢", "谢谢_2.mp4": "谢谢"},
        {"2_1.mp4": "2", "2_2.mp4": "2", "20.mp4": "20", "21.mp4": "21", "200.mp4": "200"},
        {"covid-19.mp4": "covid-19", "mp3.mp4": "mp3"},
        {"room_1/a.mp4": "room 1", "room_2/a.mp4": "room 2", "topic/yes/IMG_0001.mp4": "yes"},
        {"no/a.mp4": "no", "No_2.mp4": "no", "THANK-YOU.mp4": "thank-you"},
    ],
    ids=["spelling", "takes", "scripts", "numbers", "no takes", "folders", "both"],
)
def test_names_give_words_in_their_order(tmp_path, words):
    assert words_of(tmp_path, words) == list(words.items())


def test_what_is_no_clip_or_the_same_clip_is_passed_over(tmp_path):
    others = ["._yes.mp4", ".Trash/no.mp4", "__MACOSX/yes.mp4", "Thumbs.db", "yes.jpg", "yes.pose"]
    (tmp_path / "loop").symlink_to(".")
    assert words_of(tmp_path, ["yes.mp4", *others]) == [("yes.mp4", "yes")]
    with pytest.raises(InputError, match="has no videos"):
        words_of(tmp_path / "empty", ["notes.txt"])
