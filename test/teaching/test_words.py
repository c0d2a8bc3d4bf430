import json
import re
import sys
from pathlib import Path

import pytest

from sign_translation.kinds import read_translation_card
from sign_translation.signs.vocabulary import nameable_words
from sign_turntaking.core.bundled import find_model
from test.support.processes import run_to_end

RELEASED = Path(__file__).parents[1] / "released/1"


@pytest.fixture
def words(command):
    """Gives the status, the table's rows by word, and the whole output."""

    def run(*arguments):
        status, output, errors = command("sign-turntaking", "words", *arguments)
        rows = [re.split(r"  +", line) for line in output.splitlines()[1:] if "  " in line]
        return status, {row[0]: row[1:] for row in rows}, output + errors

    return run


def card_with(folder, **changes):
    values = json.loads((find_model("dgs") / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(values | changes))
    return folder


@pytest.mark.parametrize(("model", "count"), [("asl", 1952), ("dgs", 30)])
def test_every_sign_that_can_be_named_is_listed_with_its_support(words, model, count):
    status, rows, _ = words("--translation-model", model)
    card = read_translation_card(find_model(model))
    assert (status, len(rows)) == (0, count)
    always = {word for word, (_, named, *_) in rows.items() if named == "always"}
    assert always == set(nameable_words(card, "all"))
    assert all(int(clips) > 0 for _, _, clips, *_ in rows.values())
    assert tuple(each for each in card.vocabulary if not card.support[each].tested) == card.untested


def test_a_row_says_what_the_card_does(words, tmp_path):
    support = {
        "BIER": "clips 12, signers 9, right 1 of 2",
        "DU": "clips 5, signers 0, right 0 of 0",
    }
    _, rows, _ = words("--translation-model", card_with(tmp_path, support=support))
    assert rows["Bier"] == ["core", "always", "12", "9", "1 of 2"]
    assert rows["du"] == ["core", "always", "5", "-", "-"]
    status, _, error = words("--translation-model", card_with(tmp_path, support={"DU": [1]}))
    assert status == 2
    assert "support.DU: write it as" in error


def test_a_search_puts_the_word_itself_first_and_offers_near_matches(words):
    assert list(words("NO")[1])[:2] == ["no", "none"]
    assert list(words("THANK-YOU,nurse")[1]) == ["thank you", "nurse"]
    assert list(words("universitaet", "--translation-model", "dgs")[1]) == ["Universität"]
    status, rows, output = words("nurse", "apointment")
    assert (status, list(rows)) == (1, ["nurse"])
    assert "asl knows no 'apointment'. Near it: 'appointment'" in output


def test_the_vocabulary_says_which_signs_need_a_question(words):
    _, rows, _ = words("--vocabulary", "core, pain", "-p", f"taught_signs={RELEASED / 'signs'}")
    named = {word: rows[word][1] for word in ("help", "pain", "nurse", "parrot")}
    assert named == {"help": "always", "pain": "always", "nurse": "when asked", "parrot": "always"}
    assert words("--vocabulary", "nurze")[0] == 2


def test_a_released_model_and_taught_sign_are_listed(words):
    signs = f"taught_signs={RELEASED / 'signs'}"
    _, rows, output = words("--translation-model", RELEASED / "models/dgs", "-p", signs)
    assert rows["parrot"] == ["taught", "always", "3 taught", "-", "-"]
    assert "does not say how well" in output


def test_a_sentence_model_has_glosses_and_words(words, tmp_path):
    folder = card_with(tmp_path, sign_frames=0, vocabulary=["REGEN"], words=["regnet"])
    assert words("reg", "--translation-model", folder)[1] == {
        "REGEN": ["gloss"],
        "regnet": ["word"],
    }


def test_it_starts_without_torch():
    script = (
        "import sys; from sign_turntaking.cli import app; "
        "app(['words', 'nurse'], standalone_mode=False); assert 'torch' not in sys.modules"
    )
    result = run_to_end([sys.executable, "-c", script])
    assert (result.returncode, "nurse" in result.stdout) == (0, True), result.stderr


def test_a_sign_with_one_clip_is_named_only_when_asked_for(words):
    assert words("emergency")[1]["emergency"][:3] == ["further", "when asked", "1"]
    assert words("emergency", "--vocabulary", "core,emergency")[1]["emergency"][1] == "always"


def test_a_menu_is_checked_for_look_alikes(words):
    status, _, output = words("--menu", "mother,father,tomorrow,today,emergency")
    assert status == 1
    assert "'mother' and 'father' look alike" in output
    assert "'tomorrow' looks like the negation 'not'" in output
    assert re.search("'today' looks like .*'now'.*, which the menu lacks", output)
    assert "'emergency' rests on one clip" in output
    assert words("--menu", "today|now, coffee")[0] == 0
    status, _, error = words("--menu", "nurce,coffee")
    assert (status, "did you mean 'nurse'" in error) == (2, True)
