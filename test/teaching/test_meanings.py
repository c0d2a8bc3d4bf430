"""Signs of another language. The demo's real signs stand in for French ones."""

import json
import shutil
from pathlib import Path

import pytest
import safetensors.numpy

from sign_translation.common.errors import InputError
from sign_translation.kinds import load_reader, read_translation_card
from sign_translation.meanings import Meaning, Meanings
from sign_translation.menu import Menu
from sign_translation.reading import Doubt
from sign_translation.signs.taught_signs import TaughtSigns, read_sign
from sign_turntaking.cli import app
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.words.watcher import TaughtSignsWatcher
from test.support import footage, splicing
from test.support.heads import signed

RELEASED = Path(__file__).parents[1] / "released"
OUI, NON, BANQUE = "yes", "student", "help"
YES_NO, CHOICE = Question(QuestionKind.YES_NO), Question(QuestionKind.CHOICE, ("banque",))


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    """A bag for each sign, and in `signs` what `teach` makes of them."""
    folder = tmp_path_factory.mktemp("french")
    means = {"oui": ["--means", "yes"], "non": ["--means", "no"], "banque": []}
    for word, sign in {"oui": OUI, "non": NON, "banque": BANQUE}.items():
        writer = BagWriter(folder / word, {})
        for frame in splicing.spliced(sign, sign, sign, rest_s=1):
            writer.write(frame)
        writer.close()
        options = ["--translation-model", "open", "-p", f"taught_signs={folder / 'signs'}"]
        app(["teach", word, str(folder / word), *means[word], *options], standalone_mode=False)
    return folder


@pytest.fixture
def signs(lessons, tmp_path):
    return shutil.copytree(lessons / "signs", tmp_path / "signs")


@pytest.fixture
def cli(command, signs):
    return lambda *arguments: command("sign-turntaking", *arguments, "-p", f"taught_signs={signs}")


@pytest.fixture(params=["asl", "open"])
def said(request, signs):
    def converse(question, frames):
        settings = {"translation_model": request.param, "taught_signs": str(signs)}
        (final,) = footage.finals(footage.converse([question, *frames], **settings))
        return final.reading.text, final.reading.doubt

    return converse


def test_oui_and_non_answer_a_yes_or_no_question(said):
    assert said(YES_NO, splicing.spliced(OUI)) == ("yes", Doubt.NONE)
    assert said(YES_NO, splicing.spliced(NON)) == ("no", Doubt.NONE)


def test_non_banque_is_not_banque(said):
    assert said(CHOICE, splicing.spliced(BANQUE)) == ("banque", Doubt.NONE)
    assert said(CHOICE, splicing.spliced(NON, BANQUE)) == ("non banque", Doubt.NEGATED)


def test_a_shake_negates_banque_but_not_non(said):
    assert said(CHOICE, signed(BANQUE, "yaw")) == ("banque", Doubt.NEGATED)
    assert said(YES_NO, signed(NON, "yaw")) == ("no", Doubt.NONE)
    assert said(Question(), signed(NON, "yaw")) == ("non", Doubt.NONE)


def test_a_meaning_is_shown_changed_and_kept(cli, lessons):
    def shown(word):
        return cli("words", word)[1].splitlines()[1].split()[-1]

    assert [shown(word) for word in ("oui", "non", "banque")] == ["yes", "no", "-"]
    assert [shown(word) for word in ("never", "where")] == ["negation", "question"]
    assert cli("teach", "NON", "--means", "negation")[0] == 0
    assert cli("teach", "non", lessons / "non", "--replace")[0] == 0
    assert "non\t3 examples\tmeans negation\n" in cli("teach", "--list")[1]
    assert "pas: is not taught" in cli("teach", "pas", "--means", "negation")[2]
    assert "--means goes only with" in cli("teach", "non", "--remove", "--means", "no")[2]


def test_a_model_with_no_negation_says_so(signs, caplog):
    Pipeline(PipelineSettings(translation_model="asl", taught_signs=""))
    Pipeline(PipelineSettings(translation_model="open", taught_signs=str(signs)))
    assert not caplog.text
    Pipeline(PipelineSettings(translation_model="dgs", taught_signs=""))
    assert "dgs knows no sign that negates" in caplog.text


def test_what_a_sign_states_overrules_the_card():
    card = read_translation_card(MODELS / "asl")
    polish = card.with_stated({"No": Meaning.YES, "nie": Meaning.NO, "never mind": Meaning.PLAIN})
    assert Menu.yes_no(["no", "nie"], polish).options == {("no",): "yes", ("nie",): "no"}
    words = ["no", "nie", "nie ma", "never mind", "never again"]
    assert list(filter(polish.negates, words)) == ["nie", "nie ma", "never again"]


def test_a_card_of_version_1_keeps_its_words(tmp_path):
    def meanings(folder):
        return read_translation_card(folder).model_dump(include=set(Meanings.model_fields))

    assert meanings(RELEASED / "1/models/dgs") == meanings(MODELS / "dgs")
    values = json.loads((RELEASED / "1/models/dgs/model.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(values | {"negations": ["du"]}))
    assert meanings(tmp_path) == meanings(MODELS / "dgs") | {"negations": ("du",)}
    (tmp_path / "model.json").write_text(json.dumps(values | {"format_version": 2}))
    assert not any(meanings(tmp_path).values())
    (tmp_path / "model.json").write_text(json.dumps(values | {"format_version": 3}))
    with pytest.raises(InputError, match="reads only format_version 2 and earlier"):
        meanings(tmp_path)


def test_a_sign_of_version_1_means_what_its_word_did(tmp_path):
    store = TaughtSigns(tmp_path)
    arrays = safetensors.numpy.load_file(RELEASED / "1/signs/parrot-4488b8b8.safetensors")
    about = {"format_version": "1", "word": "nein"}
    safetensors.numpy.save_file(arrays, store.file_of("nein"), about)
    assert read_sign(store.file_of("nein")).meaning is None
    reader = load_reader(RELEASED / "1/models/dgs")
    TaughtSignsWatcher(store, reader)
    assert Menu.yes_no(reader.words, reader.meanings).options == {("nein",): "no"}
    assert reader.lexicon.negations == ["nein"]
