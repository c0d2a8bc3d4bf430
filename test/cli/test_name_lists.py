"""A spelled question's list of names is stored only on request."""

import json
from contextlib import closing

import numpy as np
import pytest

from sign_translation.reading import Alternative, Doubt, Reading
from sign_turntaking.core.events import Question, QuestionKind, Translation
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from test.support import puppet
from test.support.spelled import hands_of, spelled

ASK = ("--ask", "spelling", "--options", "Bill,Billy,Quackenbush")


@pytest.fixture
def talk(sign_data, tmp_path):
    points = spelled("bill", hands_of(signer_id="massey1"), np.random.default_rng(0))
    with closing(BagWriter(tmp_path / "talk", {})) as bag:
        for frame in puppet.frames(puppet.resting(1) + points + puppet.resting(2)):
            bag.write(frame)
    write_elan(tmp_path / "talk.eaf", {"turn_A": Tier((Span(1000, 1000 + 33 * len(points)),))})
    return tmp_path / "talk"


def files_with(name, folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return [file.name for file in files if name.encode() in file.read_bytes()]


def answer(folder):
    lines = map(json.loads, (folder / "events.jsonl").read_text().splitlines())
    return next(line["text"] for line in lines if line.get("final"))


@pytest.mark.parametrize("name", ["run", "evaluate"])
def test_no_result_holds_a_name_that_nobody_spelled(command, talk, tmp_path, name):
    assert command("sign-turntaking", name, talk, *ASK, "--out", tmp_path / "out")[0] == 0
    assert files_with("Quackenbush", tmp_path) == []


@pytest.mark.parametrize(("shared", "text"), [(False, "bill"), (True, "Bill")])
def test_a_replay_has_the_list_on_request_and_otherwise_says_so(
    command, talk, tmp_path, caplog, shared, text
):
    first, second = tmp_path / "first", tmp_path / "second"
    command("sign-turntaking", "run", talk, *ASK, "-p", f"share_names={shared}", "--out", first)
    command("sign-turntaking", "run", first / "bag", "--out", second)
    assert (answer(first), answer(second)) == ("Bill", text)
    assert ("lacks its list of names" in caplog.text) != shared
    assert files_with("Quackenbush", second) == []  # the request is not inherited


def test_guesses_from_the_list_are_not_published_even_after_it_has_closed():
    names = NameFilter(share_names=False)
    names.public(Question(QuestionKind.SPELLING, ("Anna", "Hanne"), is_open=False))
    guess = Reading(tuple("ANNE"), "Anna", 0.6, alternatives=(Alternative("Hanne", 0.3),))
    public = names.public(Translation(1, 0, 1, True, 0, 1, "en", guess)).reading
    assert (public.text, public.alternatives, public.doubt) == ("anne", (), Doubt.UNSURE)


def test_a_closed_question_has_no_list_even_on_request():
    closed = Question(QuestionKind.NUMBER, ("4711",), is_open=False)
    assert NameFilter(share_names=True).public(closed).options == ()
