"""Whatever goes unseen, nobody is cut off, misquoted or left without an answer."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Floor, Framing, Translation
from sign_turntaking.core.keypoints import Hands
from test.support import footage
from test.support.splicing import (
    LEAD_S,
    filmed,
    rest,
    retracked,
    sign,
    spliced,
    without_hands,
    wrist_depth,
)

TURNS = [("student", "help"), ("again", "help"), ("again", "student")]
# Among so few words, a whole turn is understood more readily, and so would half a turn be.
VOCABULARY = "student, help, again, yes"


def converse(frames, **settings):
    return footage.converse(frames, vocabulary=VOCABULARY, **settings)


def understood(events):
    return [e.reading.text for e in events if isinstance(e, Translation) and e.reading.understood]


def responses(events):
    return [d.action.name for d in footage.decisions(events, Action.CLAIM, Action.REPAIR)]


@cache
def clean(words):
    frames = spliced(*words)
    return frames, converse(frames)


def no_hands(before, during, after):
    return converse(retracked(before + without_hands(during) + after))


def one_hand(before, during, after):
    return converse(retracked(before + without_hands(during, [kp.RIGHT_HAND]) + after))


def no_hands_but_their_old_states(before, during, after):
    return converse(before + without_hands(during) + after)


def no_person(before, during, after):
    return converse(retracked(before + [replace(f, signers=()) for f in during] + after))


def no_frames(before, during, after):
    return converse(retracked(before + after))


def late_frames(before, during, after):
    return converse(before + after[:2] + during + after[2:])


FAULTS = [
    no_hands,
    one_hand,
    no_hands_but_their_old_states,
    no_person,
    no_frames,
    late_frames,
]


@pytest.mark.parametrize("words", TURNS)
def test_a_clean_turn_is_claimed_once_and_understood(words):
    _, events = clean(words)
    assert responses(events) == ["CLAIM"]
    assert understood(footage.finals(events)) == [" ".join(words)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_anywhere_cuts_nobody_off_and_changes_no_understood_word(fault, seed):
    rng = np.random.default_rng([seed, FAULTS.index(fault)])
    frames, wanted = clean(TURNS[seed % len(TURNS)])
    start = rng.integers(20, len(frames) - 90)
    end = start + rng.choice([2, 6, 12, 25, 40, 60])
    events = fault(frames[:start], frames[start:end], frames[end:])

    high = [frame.t for frame in frames if wrist_depth(frame) < 0.6]
    for claim in footage.decisions(events, Action.CLAIM):
        assert min(abs(claim.t - t) for t in high) > 0.01
    assert set(understood(footage.finals(events))) <= set(understood(footage.finals(wanted)))
    assert set(understood(events)) <= set(understood(wanted)) | set(TURNS[seed % len(TURNS)])
    opened = {d.turn.id for d in footage.decisions(events, *Action) if d.turn}
    closed = [d.turn.id for d in footage.decisions(events, Action.CLAIM, Action.REPAIR)]
    assert closed == sorted(opened)
    assert closed or end - start >= 40  # only a fault that hides nearly all may leave no turn


def test_a_sign_without_hands_between_two_others_gets_one_repair_at_the_end():
    frames = spliced("help", without_hands(sign("student")), "again")
    events = converse(frames)
    assert Hands.UNSEEN in {frame.signers[0].hands for frame in frames}
    assert responses(events) == ["REPAIR"]
    assert footage.decisions(events, Action.REPAIR)[0].t > frames[-1].t - 3
    assert not understood(events)


@pytest.mark.parametrize("word", ["help", "yes"])
def test_a_gloved_signer_gets_a_repair_and_the_framing_says_why(word):
    events = converse(spliced(without_hands(sign(word))))
    (repair,) = footage.decisions(events, Action.CLAIM, Action.REPAIR)
    floors = [event for event in events if isinstance(event, Floor) and event.t <= repair.t]
    assert (repair.action, floors[-1].framing) == (Action.REPAIR, Framing.HANDS_UNREADABLE)


def test_a_hand_that_is_found_late_and_moves_only_briefly_is_answered():
    help_ = sign("help")
    late = without_hands(help_[:-14]) + help_[-14:]
    assert len(responses(converse(spliced(late)))) == 1


@pytest.mark.parametrize("rest_s", [0, 0.5, 1.2])
def test_what_follows_a_first_sign_without_hands_is_not_understood(rest_s):
    assert not understood(converse(spliced(without_hands(sign("student")), "help", rest_s=rest_s)))


def test_a_dropout_after_a_brief_rest_spoils_a_patient_turn():
    frames = spliced("student", rest(0.3), sign("yes", frames=36), rest(0.3), "help")
    start = LEAD_S + len(sign("student")) / 30 + 0.3
    seen = [frame for frame in frames if not start <= frame.t < start + 1.2]
    events = converse(seen, preset="patient")
    assert responses(events) == ["CLAIM"]
    assert not understood(footage.finals(events))


@pytest.mark.parametrize("rest_s", [0.1, 0.4])
def test_a_sign_too_quick_to_read_is_not_dropped_in_silence(rest_s):
    events = converse(spliced(sign("student", frames=7), "help", rest_s=rest_s))
    assert "help" not in understood(events)


def test_a_turn_that_began_before_the_camera_did_is_not_understood():
    frames, _ = clean(("student", "help"))
    late = retracked(frames[round(30 * LEAD_S) + len(sign("student")) - 12 :])
    assert not understood(converse(late))


def test_a_turn_well_after_a_hole_is_understood():
    frames = spliced(without_hands(sign("student")), rest(3), "help")
    assert understood(footage.finals(converse(frames))) == ["help"]


def test_two_late_frames_or_stamps_that_step_back_change_nothing():
    frames, wanted = clean(("student", "help"))
    late = frames[:60] + frames[62:64] + frames[60:62] + frames[64:]
    stepped = frames[:60] + [replace(frame, t=frame.t - 0.1) for frame in frames[60:]]
    for faulty in (late, stepped):
        events = converse(faulty)
        assert responses(events) == ["CLAIM"]
        assert understood(footage.finals(events)) == understood(footage.finals(wanted))


def test_a_restart_repairs_the_open_turn_and_reuses_no_turn_id():
    frames, _ = clean(("student", "help"))
    events = converse(frames[:70] + filmed(rest(3) + frames))
    closed = footage.decisions(events, Action.CLAIM, Action.REPAIR)
    assert [(d.action.name, d.turn.id) for d in closed] == [("REPAIR", 1), ("CLAIM", 2)]
    assert understood(events) == ["student help", "student help"]


def test_input_that_ends_as_the_hands_fall_is_answered_and_within_a_sign_is_repaired():
    frames, _ = clean(("student", "help"))
    fallen, cut = converse(frames[:-88]), converse(frames[:-110])
    assert (responses(fallen), understood(footage.finals(fallen))) == (["CLAIM"], ["student help"])
    assert (responses(cut), understood(cut)) == (["REPAIR"], [])


def moved(frame, change):
    """With x and y, as a complex number in heights of the picture, changed by that function."""
    signer = frame.signers[0]
    points = signer.points.copy()
    places = change(points[:, 0] * signer.aspect + 1j * points[:, 1])
    points[:, 0], points[:, 1] = places.real / signer.aspect, places.imag
    return replace(frame, signers=(replace(signer, points=points * (points[:, 3:] > 0)),))


def test_the_resting_hands_of_someone_who_passes_in_front_do_not_end_the_turn():
    shifts = np.linspace(-0.4, 0.4, 18)
    passing = [moved(rest(1)[0], lambda place, shift=shift: place + shift) for shift in shifts]
    frames = spliced(sign("student")[:-8], passing, sign("help")[8:])
    events = converse(frames)
    assert footage.decisions(events, Action.CLAIM, Action.REPAIR)[0].t > frames[-1].t - 3
    assert not understood(events)


@pytest.mark.parametrize("degrees", [-22, 22])
def test_a_rolled_camera_gives_the_same_words(degrees):
    frames, wanted = clean(("student", "help"))
    centre, turn = 0.66 + 0.5j, np.exp(1j * np.radians(degrees))
    rolled = retracked(moved(f, lambda place: centre + (place - centre) * turn) for f in frames)
    assert understood(converse(rolled)) == understood(wanted)


def test_one_hidden_hand_of_two_does_not_delay_the_claim():
    frames, help_ = spliced("help"), sign("help")
    hidden = spliced(help_[:12], without_hands(help_[12:30], [kp.LEFT_HAND]), help_[30:])
    claims = [footage.decisions(converse(f), Action.CLAIM)[0].t for f in (frames, hidden)]
    assert claims[1] == pytest.approx(claims[0], abs=0.1)
