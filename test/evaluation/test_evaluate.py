import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import yaml

from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import Action, Question, QuestionKind, RobotActive, SlotMenu
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.summary import in_short
from sign_turntaking.evaluation.trials import replay
from sign_turntaking.outputs.overlay import Overlay
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import ElanFile, Span, Tier, write_elan
from test.support import footage, puppet
from test.support.checkout import CONFIGS
from test.support.puppet import holding, lowering, resting, signing
from test.support.splicing import spliced

# Signing at 1-2.3 s and 3.1-4.4 s with a rest between, and at 7-9.9 s with a hold in it.
SCRIPT = resting(1) + (signing(1) + lowering() + resting(0.8)) * 2 + resting(1.8)
SCRIPT += signing(1) + holding(0.9) + signing(0.7) + lowering() + resting(3)
TURNS = (Span(1000, 4200), Span(7000, 9700))


def scores(turns, robot=(), **settings):
    reference = Reference({"A": turns, "B": ()}, robot)
    inputs = reference.with_robot(puppet.frames(SCRIPT))
    timer = {"policy": "timer", "long_turn_extra_s": 0, "max_own_pause_s": 0}
    return in_short([replay("t", inputs, reference, PipelineSettings(**timer, **settings))])


def errors(result):
    return [(error["kind"], round(error["t"], 1)) for error in result["recordings"][0]["errors"]]


def test_a_patient_timer_has_its_wait_as_delay_and_no_errors():
    result = scores(TURNS, rest_timeout_s=1.2)
    assert errors(result) == []
    assert result["response_delay_s"]["median"] == pytest.approx(1.25, abs=0.1)
    assert [result["shift_hold"][key] for key in ("shifts", "holds", "balanced_accuracy")] == [
        2,
        2,
        1.0,
    ]


def test_each_kind_of_error_is_listed_with_its_time():
    assert errors(scores(TURNS, rest_timeout_s=0.3)) == [("cut off", 2.5)]
    missed = scores((Span(5000, 6000), TURNS[1]), rest_timeout_s=10.0, hold_timeout_s=10.0)
    assert (errors(missed), missed["response_delay_s"]["median"]) == ([("missed", 6.0)], None)
    assert errors(scores(TURNS[1:], rest_timeout_s=1.2)) == [("false claim", 5.5)]


@pytest.mark.parametrize(
    ("meant", "wer"), [("help", 0), ("Doctor", 0), ("doctor|help", 0), ("student", 100)]
)
def test_an_option_of_two_signs_is_right_for_either_word(demo_frames, meant, wer):
    inputs = [Question(QuestionKind.CHOICE, ("doctor|help", "yes")), *demo_frames[:130]]
    reference = Reference({"A": (Span(1200, 2500, meant),), "B": ()}, ())
    words = in_short([replay("t", inputs, reference, PipelineSettings())])["translation"]
    assert (words["wer"], words["misquoted"]) == (wer, wer // 100)


def test_slots_are_right_in_any_order():
    slots = (SlotMenu("wish", ("doctor|help",)), SlotMenu("urgent", ("yes",)))
    frames = spliced("yes", "help", rest_s=0.4)
    reference = Reference({"A": (Span(1000, 4200, "yes help"),), "B": ()}, ())
    inputs = [Question(QuestionKind.SLOTS, slots=slots), *frames]
    trial = replay("t", inputs, reference, PipelineSettings(policy="timer"))
    assert in_short([trial])["translation"]["wer"] == 0


def test_a_replay_closes_the_last_turn_as_the_pipeline_does():
    settings = PipelineSettings(policy="timer", rest_timeout_s=10.0, hold_timeout_s=10.0)
    trial = replay("t", puppet.frames(SCRIPT), Reference({"A": TURNS, "B": ()}, ()), settings)
    assert trial.transcript.decisions[-1].action == Action.CLAIM
    made = [decision for decision in trial.transcript.decisions if decision.turn]
    assert trial.policy_log.decisions([settings], "robot") == [made]


def test_giving_way_is_timed_from_the_start_of_the_turn():
    result = scores(TURNS, robot=(Span(6000, 9000),), rest_timeout_s=1.2)
    assert result["give_way_delay_s"]["median"] == pytest.approx(0.55, abs=0.1)
    late = scores(TURNS, robot=(Span(6000, 9000),), rest_timeout_s=1.2, give_way_s=5.0)
    assert ("did not give way", 7.0) in errors(late)


def test_observed_signers_are_matched_to_the_reference_whichever_is_called_a():
    left = resting(1, x=0.3) + signing(1, x=0.3) + lowering(x=0.3) + resting(3.7, x=0.3)
    right = resting(3, x=0.7) + signing(1, x=0.7) + lowering(x=0.7) + resting(1.7, x=0.7)
    reference = Reference({"B": (Span(1000, 2100),), "A": (Span(3000, 4100),)}, ())
    result = in_short(
        [replay("t", puppet.frames(left, right), reference, PipelineSettings(mode="observer"))]
    )
    assert (result["turns"], errors(result)) == (2, [])


def test_a_folder_gives_the_same_report_twice_and_settings_that_cut_nobody_off(command, tmp_path):
    writer = BagWriter(tmp_path / "in/<b>one", {})
    for frame in puppet.frames(SCRIPT):
        writer.write(replace(frame, t=frame.t + 1.7e9))
    writer.close()
    shutil.copytree(tmp_path / "in/<b>one", tmp_path / "in/two")
    write_elan(
        tmp_path / "in/<b>one.eaf",
        {"turn_A": Tier(TURNS), "text_A": Tier((Span(1000, 2000, "Hi!"),))},
    )

    def evaluate(name, *options):
        assert (
            command(
                "sign-turntaking", "evaluate", tmp_path / "in", "--out", tmp_path / name, *options
            )[0]
            == 0
        )
        return json.loads((tmp_path / name / "scores.json").read_text())

    first = evaluate("a", "--cut-off-rate", 0)
    assert first == evaluate("b", "--cut-off-rate", 0)
    assert (first["false_cut_offs"], first["skipped"]) == (1, {"two": "no two.eaf"})
    page = (tmp_path / "a/report.html").read_text()
    assert page == (tmp_path / "b/report.html").read_text()
    assert "&lt;b&gt;one" in page
    assert "<b>one" not in page
    tuned = evaluate("c", "--params-file", tmp_path / "a/best_params.yaml")
    assert (tuned["false_cut_offs"], tuned["response_delay_s"]) == (
        0,
        first["best"]["response_delay_s"],
    )


def tune(command, folder, script, tiers, *options):
    """What `evaluate` prints, its `best` scores, and the values in its parameter file."""
    writer = BagWriter(folder / "talk", {})
    for frame in puppet.frames(script):
        writer.write(frame)
    writer.close()
    write_elan(folder / "talk.eaf", {name: Tier(spans) for name, spans in tiers.items()})
    out = folder / "out"
    _, output, _ = command("sign-turntaking", "evaluate", folder / "talk", "--out", out, *options)
    values = yaml.safe_load((out / "best_params.yaml").read_text())["/**"]["ros__parameters"]
    return output, json.loads((out / "scores.json").read_text())["best"], values


ONE_SIGN = resting(1) + signing(1) + lowering() + resting(1.7)


def test_three_turns_without_pauses_leave_the_defaults_and_ask_for_more(command, tmp_path):
    turns = tuple(Span(1000 + 4000 * index, 2000 + 4000 * index) for index in range(3))
    output, best, values = tune(command, tmp_path, ONE_SIGN * 3, {"turn_A": turns})
    assert values == {"preset": "balanced"}
    assert (best["more_turns_needed"], best["more_pauses_needed"]) == (56, 10)
    for text in (output, (tmp_path / "out/report.html").read_text()):
        assert "56 more turns and 10 more pauses within turns" in text


def test_a_lone_signer_named_b_is_the_partner_and_the_file_holds_only_the_policy(command, tmp_path):
    options = ["--translation-model", "dgs", "--preset", "patient"]
    _, best, values = tune(command, tmp_path, ONE_SIGN, {"turn_B": (Span(1000, 2000),)}, *options)
    assert (best["turns"], best["missed_turns"], best["meets_target"]) == (1, 0, True)
    assert json.loads((tmp_path / "out/scores.json").read_text())["parameters"]["mode"] == "robot"
    assert values == {"preset": "patient"}


def test_a_missed_turn_misses_the_target_and_tunes_nothing(command, tmp_path):
    _, best, values = tune(command, tmp_path, resting(3), {"turn_A": (Span(1000, 2000),)})
    assert (best["missed_turns"], best["meets_target"]) == (1, False)
    assert values == {"preset": "balanced"}


def test_a_reference_without_turns_lists_its_tiers(command, tmp_path):
    write_elan(tmp_path / "r.eaf", {"turns": Tier(TURNS)})
    status, _, error = command(
        "sign-turntaking",
        "evaluate",
        DEMO_BAG,
        "--reference",
        tmp_path / "r.eaf",
        "--out",
        tmp_path,
    )
    assert (status, "its tiers: turns" in error) == (2, True)


def test_record_correct_evaluate_fine_tune_and_load(command, tmp_path, demo_frames):
    recording = BagWriter(tmp_path / "corpus/talk", {})
    for index, frame in enumerate(demo_frames):
        recording.write(RobotActive(90 < index < 120))
        recording.write(frame)
    recording.close()
    assert (
        command("sign-turntaking", "run", tmp_path / "corpus/talk", "--out", tmp_path / "draft")[0]
        == 0
    )

    tiers = ElanFile.read(tmp_path / "draft/annotations.eaf").tiers
    words = zip(tiers["turn_A"].spans, ["help", "student", "again", "no"], strict=True)
    tiers["text_A"] = Tier(tuple(replace(span, text=word) for span, word in words))
    write_elan(tmp_path / "corpus/talk.eaf", tiers)
    assert (
        command(
            "sign-turntaking", "evaluate", tmp_path / "corpus/talk", "--out", tmp_path / "scores"
        )[0]
        == 0
    )
    result = json.loads((tmp_path / "scores/scores.json").read_text())
    assert (result["turns"], result["false_cut_offs"], result["missed_turns"]) == (4, 0, 0)
    assert result["translation"]["wer"] == 25

    config = CONFIGS / "own_corpus.yaml"
    changes = [
        f"corpus.folder={tmp_path}/corpus",
        "corpus.keypoints=['{name}']",
        "windows.frames=30",
    ]
    changes += [f"out={tmp_path}/run", f"cache={tmp_path}/cache", "trainer.epochs=2"]
    assert command("training", "train", config, *changes)[0] == 0
    assert json.loads((tmp_path / "run/model/model.json").read_text())["modes"] == ["robot"]
    events = footage.converse(demo_frames, turn_model=f"{tmp_path}/run/model")
    assert len(footage.decisions(events, Action.CLAIM)) == 4


def test_the_overlay_draws_umlauts(demo_frames):
    final = footage.finals(footage.converse(demo_frames[:120]))[0]

    def drawn(text):
        overlay = Overlay()
        overlay.add(replace(final, t=0.0, reading=replace(final.reading, text=text)))
        return overlay.draw(demo_frames[1]).tobytes()

    assert len({drawn(text) for text in ("Füße", "Fuße", "Föße", "F??e")}) == 4


@pytest.mark.parametrize("width", [1, 40, 640, 9000])
def test_the_overlay_fits_a_picture_of_any_shape_and_leaves_the_original(demo_frames, width):
    overlay, picture = Overlay(), np.full((480, width, 3), 99, np.uint8)
    for event in footage.converse(demo_frames[:120]):
        overlay.add(event)
    drawn = overlay.draw(demo_frames[119], (picture,))
    assert drawn.shape == (480, np.clip(width, 2, 1920), 3)
    assert (drawn != 99).any()
    assert (picture == 99).all()


def test_a_turn_that_was_claimed_too_early_is_scored_and_transcribed_once():
    transcript = Transcript("robot")
    for event in footage.converse(spliced("student", "help", rest_s=0.5)):
        transcript.add(event)
    assert [t.continues for t in transcript.translations if t.final] == [0, 1]
    assert [final.reading.text for final in transcript.finals("A")] == ["student help"]
    assert len(transcript.tiers()["text_A"].spans) == 1
