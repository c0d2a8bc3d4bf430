import json
from dataclasses import replace

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Caption, Label, Question, QuestionKind, Show, State, Status
from sign_turntaking.screen.media import Media
from sign_turntaking.screen.view import View, read_wording

NAMES = Question(QuestionKind.SPELLING, ("Anna", "Müller", "Jo|Joe", "Jo|Joan"), "Your name?", 1)


@pytest.fixture
def view():
    view = View(Media("", ""), read_wording("de"))
    view.update(Status(0.0, State.WAITING, visit=7, question_id=1))
    return view


@pytest.mark.parametrize("next_visit", [0, 8])
@pytest.mark.parametrize("visit", [0, 7])
def test_what_is_shown_to_a_visitor_goes_when_they_do(view, visit, next_visit):
    view.show(Show("Sorry about your pain.", visit=visit))
    assert "pain" in json.dumps(view.as_json())
    view.update(Status(0.0, State.WAITING, visit=next_visit))
    assert "pain" not in json.dumps(view.as_json())
    view.show(Show("Sorry about your pain.", visit=7))
    assert "pain" not in json.dumps(view.as_json())


def test_a_question_that_died_with_its_node_is_not_shown_after_the_restart(view):
    view.ask(Question(QuestionKind.YES_NO, prompt="Anna?", id=1))
    view.update(Status(0.0, State.WAITING, visit=900))
    assert "Anna" not in json.dumps(view.as_json())


def test_yes_and_no_are_in_the_screens_language(view):
    view.ask(Question(QuestionKind.YES_NO))
    (group,) = view.as_json()["groups"]
    labels = {card["answer"]: card["label"] for card in group["cards"]}
    assert labels == {"yes": "Ja", "no": "Nein"}


def test_an_answer_keeps_its_label_under_the_next_question(view):
    view.ask(Question(QuestionKind.CHOICE, ("doctor",), labels=(Label("doctor", "Ärztin"),)))
    view.update(Status(0.0, State.WAITING, Caption.UNDERSTOOD, "doctor"))
    view.ask(NAMES)
    view.update(Status(0.0, State.WAITING, Caption.UNDERSTOOD, "doctor", question_id=1))
    assert view.as_json()["result"] == {"state": "answer", "text": "Ärztin"}


def test_a_list_of_names_gives_keys_and_no_cards(view):
    view.ask(replace(NAMES, alphabet="жя"))
    assert (view.as_json()["question"]["keys"], view.as_json()["groups"]) == ("ЖЯ", [])


def test_a_text_that_overtakes_the_end_of_the_question_is_shown_after_it(view):
    view.ask(NAMES)
    view.show(Show("Thank you."))
    assert view.as_json()["message"]["text"] == "Your name?"
    view.ask(Question(is_open=False))
    assert view.as_json()["message"]["text"] == "Thank you."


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
