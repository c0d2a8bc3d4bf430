"""The dialogue's scores, on a made-up log and on a bag of the demo's real signs."""

import csv
import json
from contextlib import closing
from dataclasses import replace

import pytest

from sign_translation.meanings import Meanings
from sign_turntaking import (
    Action,
    Answer,
    Cause,
    Decision,
    Doubt,
    Floor,
    Frame,
    Framing,
    Holder,
    Label,
    Outcome,
    Question,
    QuestionKind,
    Reading,
    Touch,
    Translation,
    Turn,
)
from sign_turntaking.evaluation import summary
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.tables import write_tables
from sign_turntaking.evaluation.trials import Run, Trial, replay
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from test.support import footage

MENU = Question(QuestionKind.CHOICE, ("doctor", "toilet|bathroom"), "What?", timeout_s=60)
MENU = replace(MENU, commands=(Label("help"),))
NAME = Question(QuestionKind.SPELLING, (), "Name?", timeout_s=60)
SURE = Question(QuestionKind.YES_NO, (), "Bob\nRight?", timeout_s=60)
LEAVES, TOUCH = Outcome.PERSON_LEFT, "touch:"
MEANINGS = Meanings(yes_words=("yes", "ja"), no_words=("no",), negations=("not", "no"))


def logged(*visits, first_id=1):
    """A visit is its questions, each with how it ends 10 s later and what was really signed."""
    transcript, t, turns = Transcript("robot"), 0.0, []
    for visit, exchanges in enumerate(visits, first_id):
        transcript.add(Frame(t, (1, 1)))
        transcript.add(Floor(t, Holder.NOBODY, None, Framing.READY, 0, visit))
        for question, ending, *signed in exchanges:
            number = round(t) + 1
            transcript.add(replace(question, id=number))
            t += 10
            transcript.add(Frame(t, (1, 1)))
            for event in ended(Answer(t, number, visit, Outcome.ANSWERED), ending):
                transcript.add(event)
            turns += [Span(round(1000 * t) - 3000, round(1000 * t) - 1000, each) for each in signed]
        transcript.add(Floor(t := t + 1, Holder.NOBODY, None, Framing.NOBODY))
    reference = Reference({"A": tuple(turns), "B": ()}, ()) if turns else None
    return Trial("day", transcript, reference, MEANINGS)


def ended(answer, ending):
    """The answer comes first, as a recorder may log it."""
    if isinstance(ending, Outcome):
        return [replace(answer, outcome=ending)]
    if isinstance(ending, Cause):
        return [replace(answer, outcome=Outcome.NO_ANSWER, cause=ending)]
    if isinstance(ending, Doubt):
        answer, reading = replace(answer, outcome=Outcome.NOT_UNDERSTOOD), Reading(doubt=ending)
    elif ending.startswith(TOUCH):
        return [replace(answer, answer=ending.removeprefix(TOUCH), touched=True)]
    else:
        answer, reading = replace(answer, answer=ending), Reading(text=ending, understood=True)
    turn = Turn(answer.question_id, 0, answer.t - 3, answer.t - 1)
    final = Translation(answer.t, 0, turn.id, True, turn.start, turn.end, "en", reading)
    return [answer, Decision(answer.t, Action.CLAIM, "", turn, yields=True), final]


def scored(trial):
    return summary.of_runs([Run("recorded", [trial])])["runs"][0]


def values(figures):
    return {name: figure["value"] for name, figure in figures.items()}


def test_each_question_and_visit_is_scored_without_a_reference():
    again = replace(MENU, prompt="Again, please.\nWhat?")
    trial = logged(
        [(MENU, "doctor"), (NAME, "touch:bob"), (replace(MENU, prompt="Done."), LEAVES)],
        [(MENU, Doubt.UNKNOWN_SIGN), (again, Cause.TIMEOUT), (again, "doctor"), (NAME, LEAVES)],
        [(MENU, LEAVES)],
        [(MENU, Doubt.UNSURE), (MENU, Doubt.UNSEEN)],
        [(MENU, Cause.CAMERA_STOPPED)],
        [],
    )
    run = scored(trial)
    shares = {"first_try": 2, "asked_again": 2, "by_touch": 1, "abandoned": 2, "given_up": 1}
    expected = {name: count / 6 for name, count in shares.items()}
    expected |= {"by_command": 0, "answer_time_median_s": 10}
    assert values(run["figures"]["questions"]) == pytest.approx(expected, abs=1e-3)
    assert run["asked_again_for"] == {"unknown sign": 1, "timeout": 1, "unsure": 1}
    menu = run["questions"][0]
    assert (menu["prompt"], values(menu["figures"])["answer_time_median_s"]) == ("What?", 20)
    assert [(visit.ending, visit.end - visit.start) for visit in trial.visits] == [
        ("finished", 31),
        ("abandoned", 41),
        ("never answered", 11),
        ("given up", 21),
        ("cut short", 11),
        ("not asked", 1),
    ]
    assert list(run["figures"]) == ["questions", "visits", "decisions"]


@pytest.mark.parametrize(
    ("question", "taken", "signed"),
    [
        (MENU, "toilet|bathroom", "Where is the bathroom?"),
        (MENU, "toilet|bathroom", "toilet|bathroom"),
        (SURE, "yes", "ja"),
        (NAME, "Robert|Bob", "B O B"),
    ],
)
def test_an_answer_is_right_in_any_wording_and_within_a_phrase(question, taken, signed):
    run = scored(logged([(question, taken, signed)]))
    assert values(run["figures"]["questions"])["right_answers"] == 1
    assert (run["errors"], run["confusions"]) == ([], [])
    assert "bleu4" not in run["figures"]["words"] or len(signed.split()) >= 4


@pytest.mark.parametrize(
    ("exchange", "error", "advice"),
    [
        ((MENU, "doctor", "night"), "misquoted", 'Visitors sign "night". Make it an option'),
        ((MENU, "doctor", "not doctor"), "misquoted", 'Visitors sign "not doctor"'),
        ((MENU, "doctor", "help"), "misquoted", 'Teach "help" from this recording, or give it'),
        ((MENU, Doubt.UNSURE, "doctor"), None, 'Teach "doctor" from this recording.'),
        ((MENU, "doctor"), "wrong answer", "Nobody signed."),
    ],
)
def test_a_confusion_is_counted_and_says_what_to_do(exchange, error, advice):
    run = scored(logged([exchange], [exchange], [(SURE, "no", "no")]))
    (confusion,) = run["confusions"]
    assert (confusion["count"], confusion["advice"][: len(advice)]) == (2, advice)
    kinds = [each["kind"] for each in run["errors"] if each["kind"] != "false claim"]
    assert kinds == ([error] * 2 if error else [])


def test_the_tables_number_visits_from_one_and_count_a_command_as_the_page_does(tmp_path):
    trial = logged([(MENU, Outcome.COMMAND)], [(MENU, LEAVES)], first_id=317_154_232)
    write_tables(tmp_path, [Run("recorded", [trial])])
    visits, questions = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("visits.csv", "questions.csv")
    )
    assert [(row["visit"], row["answered"]) for row in visits] == [("1", "1"), ("2", "0")]
    assert [row["visit"] for row in questions] == ["1", "2"]


def test_a_bag_gives_what_the_robot_did_first_and_says_where_a_replay_differs(
    command, tmp_path, demo_frames
):
    """The robot is made to have taken STUDENT for "doctor", and its clock starts again."""
    menu = Question(QuestionKind.CHOICE, ("help", "student", "doctor"), "=1+1", timeout_s=9)
    inputs = [menu, *demo_frames[:130], menu, *demo_frames[130:250]]
    with closing(BagWriter(tmp_path / "day", {"parameters": {"taught_signs": ""}})) as bag:
        for frame in demo_frames[:10]:
            bag.write(replace(frame, t=frame.t + 5000, signers=()))
        for event in footage.converse(inputs):
            is_student = isinstance(event, Answer) and event.answer == "student"
            bag.write(replace(event, answer="doctor") if is_student else event)

    def evaluate(name, *options):
        out = tmp_path / name
        assert (
            command("sign-turntaking", "evaluate", tmp_path / "day", "--out", out, *options)[0] == 0
        )
        return json.loads((out / "scores.json").read_text())

    scores = evaluate("plain", "--against", "preset=patient")
    assert [run["name"] for run in scores["runs"]] == ["recorded", "replay", "other"]
    then, patient = scores["comparisons"]
    (moment,) = then["moments"]
    assert (moment["base"]["detail"], moment["other"]["detail"]) == ("doctor", "student")
    assert moment["base"]["t"] == moment["other"]["t"] < 10
    assert patient["figures"]["decisions"]["wait_median_s"]["value"] > 0.5
    assert {"part": "parameters", "name": "preset", "base": "balanced", "other": "patient"} in (
        patient["settings"]
    )
    assert not (tmp_path / "plain/best_params.yaml").exists()

    with (tmp_path / "plain/turns.csv").open(encoding="utf-8-sig") as file:
        turns = [row for row in csv.DictReader(file) if row["run"] == "replay"]
    spans = [Span(*(round(1000 * float(row[k])) for k in ("start_s", "end_s"))) for row in turns]
    texts = [
        replace(span, text=text) for span, text in zip(spans, ["?help", "student"], strict=True)
    ]
    write_elan(tmp_path / "day.eaf", {"turn_A": Tier(tuple(spans)), "text_A": Tier(tuple(texts))})
    scores = evaluate("scored")
    assert (scores["drafted_turns"], scores["best"]["more_turns_needed"]) == (["day"], 59)
    assert "own turns, so its delays" in (tmp_path / "scored/report.html").read_text()
    wrong = [run["figures"]["questions"]["wrong_answers"] for run in scores["runs"]]
    assert [(each["value"], each["cases"]) for each in wrong] == [(1, 1), (0, 1)]
    with (tmp_path / "scored/questions.csv").open(encoding="utf-8-sig") as file:
        row = list(csv.DictReader(file))[1]
    assert [row[name] for name in ("prompt", "answer", "right")] == ["'=1+1", "doctor", "0"]


@pytest.mark.parametrize(("is_replaced", "first"), [(False, "help"), (True, "")])
def test_a_slower_replay_gets_its_answer_before_the_next_question(demo_frames, is_replaced, first):
    """The robot asked again 2.9 s in, when a patient one is still waiting."""
    menu = Question(QuestionKind.CHOICE, ("help", "student"), id=1, timeout_s=9)
    closing = [replace(menu, is_open=False, cause=Cause.REPLACED)] if is_replaced else []
    inputs = [menu, *demo_frames[:87], *closing, replace(menu, id=2), Touch(2, "student")]
    trial = replay("t", [*inputs, *demo_frames[87:130]], None, PipelineSettings(preset="patient"))
    assert [each.answer.answer for each in trial.transcript.attempts()] == [first, "student"]
