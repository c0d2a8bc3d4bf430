import json

import pytest

from sign_translation.common.errors import InputError
from sign_translation.reading import Doubt, Reading
from sign_turntaking.core.events import Floor, Framing, Holder, Question, QuestionKind, Translation
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.view import View
from sign_turntaking.screen.wording import read_wording
from sign_turntaking.words.touch import touched

NAMES = Question(QuestionKind.SPELLING, ("Anna", "Müller", "Jo|Joe", "Jo|Joan"), "Your name?", 1)


def floor(partner):
    return Floor(0, Holder.NOBODY, None, Framing.READY, partner)


def final(reading, signer=0):
    return Translation(0, signer, 1, True, 0, 0, "en", reading)


@pytest.fixture
def view():
    view = View(Media("", ""), read_wording("de"))
    view.follow(floor(0))
    return view


def test_nobody_elses_name_is_shown_not_even_as_a_guess(view):
    view.ask(NAMES)
    view.read(final(Reading(tuple("ANA"), "Anna", doubt=Doubt.UNSURE)))
    assert view.as_json()["result"] == {"state": "unsure", "text": "ANA"}
    assert "Anna" not in json.dumps(view.as_json())


@pytest.mark.parametrize("next_partner", [None, 1])
def test_what_a_visitor_said_goes_when_they_do(view, next_partner):
    view.read(final(Reading(text="pain", understood=True)))
    view.show("Sorry about your pain.", "")
    view.follow(floor(next_partner))
    view.read(final(Reading(text="pain again", understood=True)))
    assert "pain" not in json.dumps(view.as_json())


def test_yes_and_no_are_in_the_screens_language(view):
    view.ask(Question(QuestionKind.YES_NO))
    assert [(card["answer"], card["label"]) for card in view.as_json()["cards"]] == [
        ("yes", "Ja"),
        ("no", "Nein"),
    ]


def test_a_text_that_overtakes_the_end_of_the_question_is_shown_after_it(view):
    view.ask(NAMES)
    view.show("Thank you.", "")
    assert view.as_json()["message"]["text"] == "Your name?"
    view.ask(Question(is_open=False))
    assert view.as_json()["message"]["text"] == "Thank you."


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        (NAMES, "MUELLER", "Müller"),
        (NAMES, "ANA", None),
        (NAMES, "JO", None),
        (Question(QuestionKind.NUMBER), "007", "007"),
        (Question(QuestionKind.NUMBER), "7a", None),
        (Question(QuestionKind.YES_NO), "maybe", None),
    ],
)
def test_a_typed_answer_counts_only_as_it_stands(question, text, answer):
    reading = touched(question, text)
    assert (reading.text if reading.understood else None) == answer


def test_german_has_every_word_of_its_own():
    english, german = read_wording("en"), read_wording("de")
    assert [name for name in english if english[name] == german[name]] == ["key_done"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_translation_may_be_partial(tmp_path, encoding):
    (file := tmp_path / "es.yaml").write_text("answer_yes: Sí\r\nanswer_no: No\r\n", encoding)
    words = read_wording(str(file))
    assert (words["answer_yes"], words["answer_no"], words["key_done"]) == ("Sí", "No", "OK")
    file.write_text("anser_yes: Si")
    with pytest.raises(InputError, match="did you mean 'answer_yes'"):
        read_wording(str(file))
