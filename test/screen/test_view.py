import json
from dataclasses import replace

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import (
    Caption,
    Doubt,
    Label,
    Question,
    QuestionKind,
    Saying,
    SayingState,
    Show,
    State,
    Status,
)
from sign_turntaking.screen.language import read_wording
from test.screen.visit import MENU, new_view
from test.support.checkout import ROOT

NAMES = Question(QuestionKind.SPELLING, ("Anna", "Müller", "Jo|Joe", "Jo|Joan"), "Your name?", 1)


@pytest.fixture
def view():
    view, _ = new_view("de")
    view.update(Status(0.0, State.WAITING, visit=7, question_id=1))
    return view


@pytest.mark.parametrize("next_visit", [0, 8])
@pytest.mark.parametrize("visit", [0, 7])
def test_what_is_shown_to_a_visitor_goes_when_they_do(view, visit, next_visit):
    view.show(Show("Sorry about your pain.", visit=visit))
    assert "pain" in json.dumps(view.news())
    view.update(Status(0.0, State.WAITING, visit=next_visit))
    assert "pain" not in json.dumps(view.news())
    view.show(Show("Sorry about your pain.", visit=7))
    assert "pain" not in json.dumps(view.news())


def test_a_question_that_died_with_its_node_is_not_shown_after_the_restart(view):
    view.ask(Question(QuestionKind.YES_NO, prompt="Anna?", id=1))
    view.update(Status(0.0, State.WAITING, visit=900))
    assert "Anna" not in json.dumps(view.news())


def test_yes_and_no_are_in_the_screens_language(view):
    view.ask(Question(QuestionKind.YES_NO))
    (group,) = view.news()["menu"]["groups"]
    labels = {card["answer"]: card["label"] for card in group["cards"]}
    assert labels == {"yes": "Ja", "no": "Nein"}


def test_an_answer_keeps_its_label_under_the_next_question(view):
    view.ask(Question(QuestionKind.CHOICE, ("doctor",), labels=(Label("doctor", "Ärztin"),)))
    view.update(Status(0.0, State.WAITING, Caption.UNDERSTOOD, "doctor"))
    view.ask(NAMES)
    view.update(Status(0.0, State.WAITING, Caption.UNDERSTOOD, "doctor", question_id=1))
    assert view.news()["view"]["result"] == {"state": "answer", "text": "Ärztin"}


def test_a_name_is_shown_as_it_was_given(view):
    view.ask(NAMES)
    view.update(Status(0.0, State.WAITING, Caption.UNDERSTOOD, "Joan"))
    assert view.news()["view"]["result"]["text"] == "Joan"


@pytest.mark.parametrize(
    ("alphabet", "keys"),
    [("жя", "ЖЯ"), ("sßä", "SßÄ"), ("აბ", "აბ"), ("بت", "بت"), ("hi\u0131", "hi\u0131")],
)
def test_a_list_of_names_gives_a_key_for_each_letter_and_no_cards(view, alphabet, keys):
    view.ask(replace(NAMES, alphabet=alphabet))
    menu = view.news()["menu"]
    assert (menu["question"]["keys"], menu["groups"]) == (list(keys), [])
    assert "Anna" not in json.dumps(menu)


def test_the_cards_signs_are_sent_once_and_not_with_each_status(view):
    view.ask(replace(MENU, id=1, touch_only=("appointment",)))
    (group,) = view.news()["menu"]["groups"]  # the optional slot has none
    assert [bool(card["picture"]) for card in group["cards"][:3]] == [False, True, True]
    view.update(Status(0.0, State.LISTENING, visit=7, question_id=1, seconds_left=5))
    assert len(json.dumps(view.news())) < 1000


@pytest.mark.parametrize(
    ("state", "shown", "turn", "has_doubt"),
    [
        (State.WAITING, "", "doubt", True),
        (State.RESPONDING, "", "doubt", True),
        (State.NOT_ASKING, "", "wait", False),
        (State.NOT_ASKING, "Go to room 2", "shown", False),
        (State.NO_BEHAVIOUR, "", "down", False),
    ],
)
def test_a_doubt_replaces_the_turn_only_if_somebody_listens(view, state, shown, turn, has_doubt):
    view.show(Show(shown))
    view.update(Status(0.0, state, Caption.DOUBTED, doubt=Doubt.UNSURE, visit=7))
    drawn = view.news()["view"]
    assert (drawn["turn"], bool(drawn.get("result"))) == (turn, has_doubt)


def test_a_row_begins_once_and_ends_with_its_visit(view):
    view.say(saying := Saying(4, SayingState.SIGNING, ("help", "fs-bo")))
    assert [part["word"] for part in view.news()["row"]["parts"]] == ["help", "fs-bo"]
    view.say(replace(saying, state=SayingState.FINISHED))
    news = view.news()
    assert ("row" in news, news["view"]["row"], news["view"]["can_replay"]) == (False, 4, True)
    view.update(Status(0.0, State.WAITING, visit=8))
    assert [view.news()["view"][key] for key in ("row", "can_replay")] == [None, False]


def test_a_prompt_cannot_be_replayed_once_its_question_has_ended(view):
    view.ask(NAMES)
    view.say(Saying(4, SayingState.SIGNING, ("name",), NAMES.prompt))
    assert view.news()["view"]["can_replay"]
    view.ask(replace(NAMES, is_open=False))
    assert not view.news()["view"]["can_replay"]


def test_no_text_is_signed_word_for_word(view):
    view.say(Saying(4, SayingState.SIGNING, text="help"))
    assert view.news()["row"] == {"id": 4, "speed": 1}


def test_a_row_that_cannot_be_signed_is_passed_over(view, caplog):
    view.say(Saying(4, SayingState.SIGNING, ("€",)))
    assert "frames" not in view.news()["row"]
    assert "€" in caplog.text


def test_a_text_that_overtakes_the_end_of_the_question_is_shown_after_it(view):
    view.ask(NAMES)
    view.show(Show("Thank you."))
    assert view.news()["view"]["message"]["text"] == "Your name?"
    view.ask(Question(is_open=False))
    assert view.news()["view"]["message"]["text"] == "Thank you."


def test_german_has_every_word_of_its_own():
    english, german = read_wording("en"), read_wording("de")
    assert [name for name in english if english[name] == german[name]] == ["key_done"]


def test_a_language_file_of_an_earlier_release_loads():
    words = read_wording(str(ROOT / "test/released/2/language.yaml"))
    assert (words["turn_yours"], words["more_time"]) == ("Sie sind dran", "More time")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_translation_may_be_partial(tmp_path, encoding):
    (file := tmp_path / "es.yaml").write_text("answer_yes: Sí\r\nanswer_no: No\r\n", encoding)
    words = read_wording(str(file))
    assert (words["answer_yes"], words["answer_no"], words["key_done"]) == ("Sí", "No", "OK")
    file.write_text("anser_yes: Si")
    with pytest.raises(InputError, match="did you mean 'answer_yes'"):
        read_wording(str(file))
