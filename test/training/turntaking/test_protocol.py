"""Against the reference implementation's answers."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from sign_turntaking.recordings.elan import Span
from sign_turntaking.recordings.tiers import Side
from training.common.index_tables import read_table
from training.turntaking.counts import count_events, count_file
from training.turntaking.data.annotations import ActivitySettings, activity
from training.turntaking.events import EventSettings, find_events
from training.turntaking.states import CODEBOOK, bin_probabilities, future_states, shares
from training.turntaking.tasks import TASKS, Answers
from training.turntaking.windows import window_starts

KINDS = ("shift", "hold", "pred_shift", "pred_hold")


def golden(name):
    return json.loads((Path(__file__).with_name("vap_golden") / f"{name}.json").read_text())


def active(spans, frames=660):
    result = np.zeros((2, frames), bool)
    for signer, each in enumerate(spans):
        for start, end in each:
            result[signer, start:end] = True
    return result


def test_states_and_labels():
    cases = golden("codebook")
    assert CODEBOOK.tolist() == cases["states"]
    for case in cases["label_cases"]:
        states = future_states(torch.from_numpy(active(case["active"], case["n_frames"])))
        assert states[0] == case["label_at_frame_0"], case["name"]


def test_probabilities():
    for case in golden("probabilities")["cases"]:
        p_now, p_future = shares(bin_probabilities(torch.tensor(case["logits"])))
        assert [*p_now, *p_future] == pytest.approx(case["p_now"] + case["p_future"], abs=1e-5), (
            case["name"]
        )


@pytest.mark.parametrize(
    "name", ["edge_cases", "streams_borderline", "streams_signlike", "streams_speechlike"]
)
def test_events(name):
    for stream in golden(name)["streams"]:
        whole = active(stream["active"], stream["n_frames"])
        starts = window_starts(0, stream["n_frames"], 600, 60)
        found = [
            find_events(whole[:, start : start + 660], 600, EventSettings()) for start in starts
        ]
        assert count_events(found) == {"windows": len(starts), **stream["totals"]}, stream["name"]
        for start, events, window in zip(starts, found, stream["windows"], strict=True):
            assert {k: [list(r) for r in events[k]] for k in KINDS} == {k: window[k] for k in KINDS}
            if "labels" in window:
                assert (
                    future_states(torch.from_numpy(whole[:, start : start + 660])).tolist()
                    == window["labels"]
                )


def test_scoring():
    case = golden("scoring")
    t, k = (
        torch.arange(600.0, dtype=torch.float64)[:, None],
        torch.arange(256.0, dtype=torch.float64),
    )
    logits = (
        4 * torch.sin(0.05 * (t + 1) + 0.37 * k) + 3 * torch.cos(0.011 * t * (k % 17))
    ).float()
    window = active(case["active"])
    loss = F.cross_entropy(logits, future_states(torch.from_numpy(window)))
    assert loss.item() == pytest.approx(case["projection_loss"], abs=1e-5)
    events = find_events(window, 600, EventSettings())
    for task in ("shift_hold", "shift_prediction"):
        labels, scores = zip(
            *TASKS[task].examples(events, Answers(logits), EventSettings()), strict=True
        )
        assert np.concatenate(scores) == pytest.approx(
            case[f"{task}_per_frame"]["scores"], abs=1e-5
        )
        assert [each.mean() for each in scores] == pytest.approx(
            case[f"{task}_per_event"]["scores"], abs=1e-5
        )
        assert list(labels) == case[f"{task}_per_event"]["targets"]


def test_every_swedish_transcript_has_the_references_counts(sign_data, command):
    rows = read_table(sign_data / "sts/expected_events.csv", ["transcript"])
    assert len(rows) == 118
    for row in rows:
        path = sign_data / "sts/eaf" / f"{row['transcript']}.eaf"
        wanted = {
            k: {unit: int(row[f"{k}_{unit}"]) for unit in ("events", "frames")} for k in KINDS
        }
        assert count_file(path) == {"windows": int(row["windows"]), **wanted}, path.name
    status, output, _ = command("training", "events", path, "--json")
    assert (status, json.loads(output)) == (0, count_file(path))


def test_a_turn_change_in_overlap_is_found_on_request():
    window = active([[(50, 210)], [(200, 300), (260, 400)]])
    assert not find_events(window, 600, EventSettings())
    assert find_events(window, 600, EventSettings(overlaps=True))["overlap_shift"] == [
        (200, 206, 1)
    ]


def test_backchannels_by_timing_and_by_gloss():
    settings = EventSettings(backchannels=True)
    events = find_events(active([[(50, 400)], [(200, 212), (410, 500)]]), 600, settings)
    assert (events["short"], events["long"]) == ([(200, 206, 1)], [(410, 416, 1)])
    assert events["pred_backchannel"] == [(185, 200, 1)]
    assert all(
        region.end + 60 <= 200 or region.start >= 212 for region in events["pred_no_backchannel"]
    )
    named = find_events(active([[(50, 400)], []]), 600, settings, active([[], [(300, 350)]]))
    assert named["short"] == [(300, 306, 1)]


def test_activity_can_bridge_gaps_follow_sentences_and_leave_out_glosses():
    side = Side("A", "", (Span(0, 100), Span(300, 400), Span(900, 1000, "JA@ub")), (Span(0, 600),))

    def frames(without="", **settings):
        return activity((side, side), 30, ActivitySettings(**settings), without)[0].sum()

    assert [frames(), frames("@ub"), frames(bridge_ms=200), frames(source="sentences")] == [
        9,
        6,
        15,
        18,
    ]
