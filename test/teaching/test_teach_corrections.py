"""Teaching from ELAN files. The signs are the demo's real ones, and the puppet's synthetic one."""

from dataclasses import replace

import pytest

from sign_translation.signs.taught_signs import TaughtSigns
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import ElanFile, Span, Tier, write_elan
from test.support import footage, puppet
from test.support.disk import full_at
from test.support.puppet import lowering, resting, signing

HELP, STUDENT, AGAIN = (1200, 2533), (5067, 6000), (10167, 12067)  # in the demo, in ms
TAKES = [(500, 1700), (3300, 4500), (6100, 7300)]


def take(seconds=1.0, **options):
    poses = resting(0.5, **options) + signing(seconds, **options) + lowering(**options)
    return poses + resting(2 - seconds, **options)


class Owner:
    def __init__(self, command, folder):
        self.command, self.folder = command, folder
        self.store = TaughtSigns(folder / "home/sign_turntaking/signs")

    def record(self, name, frames):
        writer = BagWriter(self.folder / name, {})
        for frame in frames:
            writer.write(replace(frame, t=frame.t + 1000))
        writer.close()
        return self.folder / name

    def mark(self, media=(), **tiers):
        spans = {
            name: Tier(tuple(Span(*times, text) for times, text in marks))
            for name, marks in tiers.items()
        }
        write_elan(self.folder / "marks.eaf", spans, media)
        return self.folder / "marks.eaf"

    def teach(self, *arguments):
        status, output, errors = self.command("sign-turntaking", "teach", *arguments)
        return output if status == 0 else f"status {status}: {errors}"

    @property
    def taught(self):
        return {sign.word: len(sign.examples) for sign in self.store.read()[0]}


@pytest.fixture
def owner(command, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    return Owner(command, tmp_path)


@pytest.fixture
def thrice(owner):
    return owner.record("thrice", puppet.frames(take(0.9) + take(1.0) + take(1.1)))


@pytest.fixture
def demo(owner, demo_frames):
    return owner.record("demo", demo_frames[:400])


def each_take(word):
    return [(times, word) for times in TAKES]


def test_the_corrected_draft_of_a_run_teaches_and_only_once(owner, thrice, tmp_path):
    owner.command("sign-turntaking", "run", thrice, "--out", tmp_path / "draft")
    draft = tmp_path / "draft/annotations.eaf"
    assert "it is still a guess" in owner.teach(thrice, draft)
    assert not owner.store.folder.exists()

    tiers = ElanFile.read(draft).tiers
    corrected = tuple(replace(span, text="kitchen") for span in tiers["text_A"].spans)
    write_elan(tmp_path / "thrice.eaf", tiers | {"text_A": Tier(corrected)})
    assert "Taught 'kitchen' from 3 examples (3 new)." in owner.teach(thrice)
    again = owner.teach(tmp_path / "draft/bag", "--reference", tmp_path / "thrice.eaf")
    assert "it was learned before.\nNothing new was learned." in again
    assert owner.taught == {"kitchen": 3}
    stranger = puppet.frames(take(1.2, x=0.4, width=0.22))
    (final,) = footage.finals(footage.converse(stranger, taught_signs=str(owner.store.folder)))
    assert (final.reading.text, final.reading.understood) == ("kitchen", True)


def test_examples_add_up_over_several_runs(owner, thrice):
    output = owner.teach(thrice, owner.mark(text_A=each_take("Küche")[:2]))
    assert "Taught 'Küche' from 2 examples (2 new).\nThe robot understands a sign more" in output
    owner.teach(thrice, owner.mark(text_A=[((600, 1600), "Küche")]))  # the first, marked anew
    assert owner.taught == {"Küche": 2}
    tuesday = owner.record("tuesday", puppet.frames(take(1.2)))
    owner.teach(tuesday, owner.mark(gloss_A=[(TAKES[0], "küche.")]))
    assert owner.taught == {"Küche": 3}


def test_only_corrections_teach(owner, demo):
    marks = [(HELP, "help"), (STUDENT, "pupil"), ((7500, 8500), "door"), (AGAIN, "?again")]
    output = owner.teach(demo, owner.mark(text_A=marks, notes=[(HELP, "nice")]))
    assert "'help' at 1.2 s: the robot understands it already" in output
    assert "'door' at 7.5 s: no signing was seen there" in output
    assert "'?again' at 10.2 s: it is still a guess" in output
    assert "Tiers that were not read: notes" in output
    assert owner.taught == {"pupil": 1}
    owner.teach("--remove", "pupil")
    assert owner.taught == {}


def test_different_signs_never_become_one_word(owner, demo, thrice):
    output = owner.teach(demo, owner.mark(text_A=[(t, "x") for t in (HELP, STUDENT, AGAIN)]))
    assert "the examples of this word are not the same sign" in output
    assert owner.taught == {}
    owner.teach(thrice, owner.mark(text_A=each_take("x")))
    assert "it is not the sign that is taught" in owner.teach(
        demo, owner.mark(text_A=[(HELP, "x")])
    )
    marks = owner.mark(text_A=[(HELP, "x"), (STUDENT, "x")])
    assert "are not the same sign" in owner.teach(demo, marks, "--replace")
    assert owner.taught == {"x": 3}


def test_a_taught_word_gains_examples_or_is_replaced(owner, thrice):
    owner.teach("kitchen", thrice)
    marks = owner.mark(gloss_A=each_take("KITCHEN"))
    assert "from 6 examples (3 new)" in owner.teach(thrice, marks)
    assert "from 3 examples (3 new)" in owner.teach(thrice, marks, "--replace")


def test_a_word_that_is_corrected_again_takes_its_examples_along(owner, thrice):
    owner.teach(thrice, owner.mark(text_A=each_take("kitchn")))
    assert "Forgot 'kitchn'" in owner.teach(thrice, owner.mark(text_A=each_take("kitchen")))
    assert owner.taught == {"kitchen": 3}


def test_several_signs_need_a_span_each(owner):
    bag = owner.record("bag", puppet.frames(take(1) + take(2) + resting(1)))
    text = [((500, 5500), "go to my room")]
    assert "it holds several signs" in owner.teach(bag, owner.mark(text_A=text))
    assert "seems to hold" in owner.teach(bag, owner.mark(text_A=[((3300, 5500), "go to my room")]))
    glosses = [(TAKES[0], "THANK-YOU"), ((3300, 4000), "MINE1"), ((4000, 5500), "LIVING ROOM")]
    assert "glosses are read instead" in owner.teach(bag, owner.mark(text_A=text, gloss_A=glosses))
    frames = {sign.word: len(sign.examples[0]) for sign in owner.store.read()[0]}
    assert frames.keys() == {"thank you", "mine1", "living room"}
    assert frames["mine1"] < 35 < frames["living room"] < 65


def test_the_tiers_of_two_hands_give_one_example_or_none(owner, thrice):
    strong = [(TAKES[0], "KÖK"), (TAKES[1], "KÖK")]
    weak = [((600, 1600), "KÖK"), (TAKES[1], "BOJ")]
    marks = owner.mark(**{"Glosa_DH S1": strong, "Glosa_NonDH S1": weak})
    assert "gives the same signing another word" in owner.teach(thrice, marks)
    assert owner.taught == {"kök": 1}


def test_each_tier_is_its_own_signers(owner):
    left, right = {"x": 0.25, "width": 0.2}, {"x": 0.75, "width": 0.2}
    bag = owner.record("bag", puppet.frames(take(1.8, **right), take(0.8, **left)))
    owner.teach(bag, owner.mark(text_A=[((500, 2500), "aa")], text_B=[((500, 2500), "bb")]))
    frames = {sign.word: len(sign.examples[0]) for sign in owner.store.read()[0]}
    assert frames["bb"] - frames["aa"] == pytest.approx(30, abs=3)


def test_a_span_with_lost_hands_is_no_example(owner):
    poses = resting(0.5) + signing(0.6) + signing(1, hidden=[1]) + lowering() + resting(1)
    bag = owner.record("bag", puppet.frames(poses))
    assert "were not seen throughout" in owner.teach(bag, owner.mark(text_A=[((500, 2200), "x")]))
    assert owner.taught == {}


def test_the_media_offset_counts_and_a_file_that_does_not_fit_is_refused(owner, thrice):
    marks = owner.mark([thrice], text_A=[((1900, 2900), "kitchen")])
    assert "nobody signs in 1 of its 1 span" in owner.teach(thrice, marks)
    linked = marks.read_text()
    marks.write_text(linked.replace("MIME_TYPE=", 'TIME_ORIGIN="9000" MIME_TYPE='))
    assert "before the span at 10.9 s" in owner.teach(thrice, marks)
    marks.write_text(linked.replace("MIME_TYPE=", 'TIME_ORIGIN="1400" MIME_TYPE='))
    owner.teach(thrice, marks)
    assert owner.taught == {"kitchen": 1}


def test_an_error_saves_nothing_and_overwrites_nothing(owner, thrice):
    marks = owner.mark(text_A=[((500, 1000), "short"), (TAKES[1], "long"), (TAKES[2], "long")])
    with full_at(60_000):  # room for the first word's file, but not for the second's
        assert "status 2" in owner.teach(thrice, marks)
    assert not any(path.is_file() for path in owner.store.folder.rglob("*"))
    owner.store.file_of("long").write_text("from a later release")
    assert "not a taught sign" in owner.teach(thrice, marks)
    assert (owner.taught, owner.store.file_of("long").read_text()) == ({}, "from a later release")


def test_bad_arguments_are_named(owner, thrice):
    marks = owner.mark(Wörter=each_take("kitchen"))
    assert "name one of Wörter with --tier" in owner.teach(thrice, marks)
    assert "did you mean 'Wörter'" in owner.teach(thrice, marks, "--tier", "Worter")
    assert "with the recording that it annotates" in owner.teach(marks)
    assert "go only with a RECORDING" in owner.teach("kitchen", thrice, "--tier", "Wörter")
    assert "Taught 'kitchen'" in owner.teach(thrice, marks, "--tier", "Wörter")
