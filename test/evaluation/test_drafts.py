"""The ELAN file that `run` writes, and what `evaluate` makes of it."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from sign_turntaking.core.events import Question, QuestionKind, Touch
from sign_turntaking.evaluation.drafts import drafts_of
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.trials import Run, replay
from sign_turntaking.evaluation.tuning import tune
from sign_turntaking.outputs.results import Results
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import ElanFile, Span, Tier, write_elan
from sign_turntaking.recordings.tiers import MarkedWords, fingerprint, sides_of

NEW_TIERS = ("visits", "questions", "answers", "reasons")


@pytest.fixture(scope="module")
def inputs(demo_frames):
    return [
        Question(QuestionKind.CHOICE, ("help", "doctor"), "Hello!\nWhat for?", timeout_s=15),
        *demo_frames[:100],
        Question(QuestionKind.YES_NO, prompt="Sure?", timeout_s=15),
        *demo_frames[100:115],
        Touch(answer="yes"),
        Question(QuestionKind.SPELLING, ("Quackenbush", "Bill"), "Name?", timeout_s=15),
        *demo_frames[115:130],
    ]


@pytest.fixture(scope="module")
def draft(inputs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("draft")
    with Results(folder, {"parameters": {"mode": "robot"}}, []) as results:
        for event in Pipeline().run(inputs):
            results.add(event)
    return ElanFile.read(folder / "annotations.eaf")


def test_it_carries_the_questions_the_answers_and_the_reasons(draft):
    visits, questions, answers, reasons = (draft.tiers[name].spans for name in NEW_TIERS)
    assert [(q.text, a.text) for q, a in zip(questions, answers, strict=True)] == [
        ("Hello! What for? [help, doctor]", "help"),
        ("Sure? [yes, no]", "yes (by touch)"),
        ("Name? [spelling]", "no answer: the input ended"),
    ]
    assert (questions[1].start_ms, questions[1].end_ms) == (3300, 3800)
    (claim,) = draft.tiers["decisions"].spans
    (reason,) = [span.text for span in reasons if span.start_ms == claim.start_ms]
    assert reason == "CLAIM: the hands are at rest and no more signing is projected"
    assert [span.text for span in visits] == ["visit 1"]
    assert "Quackenbush" not in draft.path.read_text()


def test_teaching_training_and_scoring_pass_over_those_tiers(draft, tmp_path):
    older = {name: tier for name, tier in draft.tiers.items() if name not in NEW_TIERS}
    write_elan(path := tmp_path / "older.eaf", older)
    assert MarkedWords.read(draft.path, tmp_path) == MarkedWords.read(path, tmp_path)
    assert Reference.read(draft.path, tmp_path).turns == Reference.read(path, tmp_path).turns
    assert sides_of(draft.tiers) == sides_of(older)


@pytest.mark.parametrize(
    ("tier", "change", "is_unchanged"),
    [
        ("reasons", {"text": "a note"}, True),
        ("text_A", {"text": "doctor"}, False),
        ("turn_A", {"end_ms": 2345}, False),
    ],
)
def test_a_change_to_a_turn_or_a_text_makes_it_a_reference(
    draft, tmp_path, tier, change, is_unchanged
):
    changed = Tier(tuple(replace(span, **change) for span in draft.tiers[tier].spans))
    write_elan(tmp_path / "a.eaf", draft.tiers | {tier: changed}, properties=draft.properties)
    assert Reference.read(tmp_path / "a.eaf", tmp_path).is_unchanged == is_unchanged


def test_the_fingerprint_is_that_of_the_tiers_as_they_are_read_back(tmp_path):
    tiers = {"text_A": Tier((Span(0, 900, " Ku\u0308che\x01"), Span(800, 800))), "turn_B": Tier(())}
    write_elan(tmp_path / "a.eaf", tiers)
    assert fingerprint(ElanFile.read(tmp_path / "a.eaf").tiers) == fingerprint(tiers) != ""


def test_a_draft_without_a_fingerprint_is_known_by_its_replay_and_is_no_evidence(
    draft, inputs, tmp_path
):
    write_elan(tmp_path / "a.eaf", draft.tiers)
    settings = PipelineSettings()
    trial = replay("a", inputs, Reference.read(tmp_path / "a.eaf", tmp_path), settings)
    assert drafts_of([Run("replay", [trial])]) == ["a"]
    assert not tune([trial], settings, 10, 0.99).is_as_evaluated
    assert tune([trial], settings, 10, 0.99, ["a"]).is_as_evaluated


def test_evaluate_scores_a_draft_and_warns(command, draft, demo_frames, tmp_path):
    with closing(BagWriter(tmp_path / "talk", {})) as bag:
        for frame in demo_frames[:130]:
            bag.write(frame)
    options = ("--reference", draft.path, "--out", tmp_path)
    _, output, _ = command("sign-turntaking", "evaluate", tmp_path / "talk", *options)
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert (scores["drafts"], scores["turns"]) == (["talk"], 1)
    assert "warning: the reference of talk is an uncorrected draft" in output
    assert "is an uncorrected draft" in (tmp_path / "report.html").read_text()
    assert (scores["best"]["more_turns_needed"], scores["drafted_turns"]) == (59, [])
    assert scores["response_delay_s"]["p95"] is None
