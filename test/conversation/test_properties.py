"""Whatever happens, in whatever order: a seeded random script drives the conversation."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import count, groupby

import numpy as np
import pytest

from sign_translation.reading import Reading
from sign_turntaking.conversation.conversation import Conversation
from sign_turntaking.core.events import (
    Action,
    Answer,
    Button,
    Cause,
    Decision,
    EndOfInput,
    Floor,
    Label,
    Outcome,
    Question,
    QuestionKind,
    RobotActive,
    Tick,
    Touch,
    Translation,
)
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.core.segments import Purpose, ReaderStatus, Readout
from sign_turntaking.parameters import TurnSettings
from sign_turntaking.perception.scene import Scene
from sign_turntaking.turns.stage import ProjectedFrame
from test.support import puppet

PLACES = (0.3, 0.7)
STEP = 3  # of the puppet's frames, which gives 10 fps


class World:
    """Two places to stand in, a camera, a screen, behaviour code and a reader that lags."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.conversation = Conversation(TurnSettings(), first_id=100)
        self.events, self.asked, self.t = [], [], 0.0
        self.scene, self.signer_ids, self.starts_over = Scene(), count(), False
        self.people = {}  # by place: an id, and the movement still to come
        self.reader_is_up = False
        self.act("toggle_reader")

    def push(self, item):
        self.events += self.conversation.push(item)

    def act(self, name):
        getattr(self, name)()

    def film(self):
        for _ in range(self.rng.integers(1, 25)):
            self.t += STEP / 30
            signers = [
                Signer(who, movement.pop(0) if movement else puppet.pose(x=x), puppet.SIZE)
                for x, (who, movement) in self.people.items()
            ]
            frame = self.scene.update(self.t, puppet.SIZE, signers)
            self.push(ProjectedFrame(frame, [], starts_over=self.starts_over))
            self.starts_over = False
            if self.rng.random() < 0.3:
                self.read()

    def read(self):
        """It understands every turn as its signer's id."""
        while self.reader_is_up and (segment := self.conversation.unread):
            said = segment.translation(Reading(text=str(segment.signer), understood=True), "en")
            words = (said,) if segment.purpose == Purpose.TURN else ()
            self.push(Readout(segment.id, words, refusal=segment.question.prompt))

    def come_or_go(self):
        x = self.rng.choice(PLACES)
        if not self.people.pop(x, None) or self.rng.random() < 0.3:
            self.people[x] = (next(self.signer_ids), [])

    def sign(self):
        if (x := self.rng.choice(PLACES)) in self.people:
            self.people[x][1].extend((puppet.signing(1, x=x) + puppet.lowering(x=x))[::STEP])

    def ask(self):
        self.asked.append(self.conversation.questions.next_id)
        kind = QuestionKind(self.rng.choice([0, 2, 4]))
        refusal = "refused" if self.rng.random() < 0.1 else ""
        visit = self.rng.choice([0, self.conversation.status.visit, 99], p=[0.6, 0.3, 0.1])
        question = Question(kind, (), refusal, timeout_s=self.rng.uniform(1, 12), visit=visit)
        self.push(replace(question, commands=(Label("help"),)))

    def cancel(self):
        self.push(Question(id=self.asked[-1] if self.asked else 0, is_open=False))

    def touch(self):
        text = str(self.rng.choice(["", "yes", "help"]))
        button = Button.COMMAND if text == "help" else Button.ANSWER
        self.push(Touch(self.conversation.status.question_id, text, button))

    def tick(self):
        self.push(Tick(self.rng.uniform(0, 5)))

    def toggle_reader(self):
        self.reader_is_up = not self.reader_is_up or self.rng.random() < 0.5
        self.push(ReaderStatus(self.reader_is_up))

    def toggle_robot(self):
        self.push(RobotActive(self.rng.random() < 0.3))

    def stall(self):
        self.push(Cause.CAMERA_STOPPED)

    def step_back(self):
        self.t, self.scene, self.starts_over = self.rng.uniform(0, self.t), Scene(), True


ODDS = {"film": 14, "sign": 7, "ask": 4, "come_or_go": 3, "touch": 1, "toggle_reader": 1}
ODDS |= {"tick": 1, "toggle_robot": 0.5, "cancel": 0.4, "stall": 0.3, "step_back": 0.3}
SEEDS = range(25)


@cache
def played(seed):
    world = World(seed)
    for name in world.rng.choice(
        list(ODDS), 120, p=np.array([*ODDS.values()]) / sum(ODDS.values())
    ):
        world.act(name)
    world.push(EndOfInput(world.t))
    world.read()
    world.push(Tick(4000))
    return world


def of_kind(world, kind):
    return [event for event in world.events if isinstance(event, kind)]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_question_ends_once(seed):
    world = played(seed)
    assert sorted(answer.question_id for answer in of_kind(world, Answer)) == world.asked
    told = of_kind(world, Question)
    assert [replace(q, is_open=False, cause=0) for q in told[::2]] == [
        replace(q, cause=0) for q in told[1::2]
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_turn_closes_once_and_every_claim_gets_one_final(seed):
    world = played(seed)
    decisions = [decision for decision in of_kind(world, Decision) if decision.turn]
    closed = [d.turn.id for d in decisions if d.action in (Action.CLAIM, Action.REPAIR)]
    assert closed == sorted({decision.turn.id for decision in decisions})
    claimed = [d.turn.id for d in decisions if d.action == Action.CLAIM]
    assert [said.turn_id for said in of_kind(world, Translation) if said.final] == claimed


@pytest.mark.parametrize("seed", SEEDS)
def test_no_answer_crosses_a_visit_and_no_visit_comes_back(seed):
    world = played(seed)
    floors = of_kind(world, Floor)
    visits = [visit for visit, _ in groupby(floor.visit for floor in floors) if visit]
    assert visits == sorted(set(visits))
    visitors = {(floor.visit, floor.partner) for floor in floors if floor.partner is not None}
    assert len(visitors) == len(dict(visitors))
    visit, opened_in, claimed_in = 0, {}, {}
    for event in world.events:
        if isinstance(event, Floor):
            visit = event.visit
        elif isinstance(event, Question) and event.is_open:
            opened_in[event.id] = visit
        elif isinstance(event, Decision) and event.action == Action.CLAIM:
            claimed_in[event.turn.id] = visit
        elif isinstance(event, Answer) and event.outcome == Outcome.ANSWERED:
            assert opened_in[event.question_id] in (0, event.visit)
            if not event.touched:
                assert (event.visit, int(event.answer)) in visitors
                assert claimed_in[event.translation.turn_id] == event.visit


def test_the_scripts_reach_every_way_to_end():
    answers = [answer for seed in SEEDS for answer in of_kind(played(seed), Answer)]
    assert {answer.outcome for answer in answers} == set(Outcome)
    assert {answer.cause for answer in answers} == set(Cause)
    assert Counter(answer.outcome for answer in answers)[Outcome.ANSWERED] >= 30
