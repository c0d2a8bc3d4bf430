"""The `ask` action, against the installed turn and translation nodes."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import rclpy
from action_msgs.msg import GoalStatus, GoalStatusArray
from rcl_interfaces.msg import Log
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default

from sign_turntaking.action import Ask, Say
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import (
    Action,
    Decision,
    Floor,
    Label,
    Question,
    QuestionKind,
    RobotSigning,
    Saying,
    SayingState,
    SlotMenu,
    Touch,
    Translation,
)
from sign_turntaking.nodes.asker import Asker
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.turn.goal_server import KEPT_RESULTS
from test.nodes.desk import NODES, Desk
from test.support import footage, puppet
from test.support.checkout import ROOT
from test.support.harness import running_nodes
from test.support.spelled import hands_of, spelled
from test.support.splicing import rest, sign, spliced, without_hands

MENU = ["Help", "doctor", "toilet|bathroom"]


@pytest.fixture(scope="module")
def graph(namespace):
    with running_nodes(namespace, ["use_sim_time:=true"], NODES) as processes:
        desk = Desk(namespace)
        desk.processes = processes
        desk.connect()
        yield desk
        desk.destroy_node()


@pytest.fixture
def desk(graph):
    graph.play(rest(2.5))
    graph.events[Translation].clear()
    return graph


@pytest.fixture
def asker(desk):
    node = Node("behaviour", namespace=desk.get_namespace())
    asker = Asker(node)
    assert asker.wait_until_ready(60)
    yield asker
    node.destroy_node()


def test_a_choice_is_answered_as_the_caller_spelled_it_with_feedback_on_the_way(desk):
    result = desk.answer(spliced("help"), kind=Ask.Goal.CHOICE, options=MENU, prompt="Yes?")
    assert (result.outcome, result.answer) == (Ask.Result.ANSWERED, "Help")
    assert result.translation.final
    assert desk.wait(lambda: any(feedback.signs for feedback in desk.feedback))
    assert desk.wait(lambda: desk.events[Question] and not desk.events[Question][-1].is_open)
    closed = desk.events[Question][-1]
    assert (closed.kind, closed.options, closed.prompt) == (QuestionKind.CHOICE, (*MENU,), "Yes?")


def test_finished_goals_leave_the_status_but_the_latest_results_are_kept(desk):
    statuses, handles = [], []
    topic, qos = "ask/_action/status", qos_profile_action_status_default
    subscription = desk.create_subscription(GoalStatusArray, topic, statuses.append, qos)

    def ask_in_vain():
        sent = desk.client.send_goal_async(Ask.Goal(timeout_s=-1.0))
        assert desk.wait(sent.done)
        handles.append(sent.result())

    def ask_a_second_later():
        desk.advance_clock()
        ask_in_vain()

    for _ in range(KEPT_RESULTS + 1):
        ask_in_vain()
    desk.repeat(
        ask_a_second_later,
        until=lambda: len(statuses) > 5 and max(len(s.status_list) for s in statuses[-5:]) <= 2,
    )
    desk.destroy_subscription(subscription)
    forgotten, kept = (handles[index].get_result_async() for index in (0, KEPT_RESULTS))
    assert desk.result_of(kept).outcome == Ask.Result.REFUSED
    assert desk.wait(forgotten.done)
    assert forgotten.result().status == GoalStatus.STATUS_UNKNOWN


def test_a_number_is_read_with_feedback_after_each_digit(desk, sign_data):
    points = spelled("41", hands_of(signer_id="massey1"), np.random.default_rng(0))
    frames = puppet.frames(puppet.resting(2.5) + points + puppet.resting(1))
    desk.play(frames[:75])
    offline = footage.converse([*frames[:75], Question(QuestionKind.NUMBER), *frames[75:]])
    shown = {e.reading.text: e.t for e in reversed(offline) if isinstance(e, Translation)}
    _, future = desk.ask(kind=Ask.Goal.NUMBER)
    played = 75
    for digits in ("4", "41"):
        until = round(30 * shown[digits]) + 8  # so one more preview has been made
        desk.play(frames[played:until])
        assert desk.wait(lambda digits=digits: digits in {each.text for each in desk.feedback})
        played = until
    desk.play(frames[played:])
    result = desk.result_of(future)
    assert (result.outcome, result.answer) == (Ask.Result.ANSWERED, "41")


def test_a_list_of_names_reaches_no_topic_and_no_log(desk, sign_data):
    logs = []
    rosout = desk.create_subscription(Log, "/rosout", logs.append, 100)
    names = ["Bill", "Quackenbush"]
    points = spelled("bill", hands_of(signer_id="massey1"), np.random.default_rng(0))
    frames = puppet.frames(puppet.resting(2.5) + points + puppet.resting(2))
    desk.play(frames[:75])
    result = desk.answer(frames[75:], kind=Ask.Goal.SPELLING, options=names, prompt="Name?")
    assert (result.outcome, result.answer) == (Ask.Result.ANSWERED, "Bill")
    assert desk.wait(lambda: not desk.events[Question][-1].is_open)
    assert [q.list_withheld for q in desk.events[Question] if q.prompt == "Name?"] == [True, True]
    feedback = desk.feedback

    def refuse():
        result = desk.answer([], kind=Ask.Goal.SPELLING, options=["Quackenbush 2"])
        assert "Quackenbush 2" in result.message

    desk.repeat(refuse, until=lambda: any("refused" in log.msg for log in logs))
    desk.destroy_subscription(rosout)
    assert "Quackenbush" not in repr([desk.events, feedback, logs, desk.diagnostics])


def test_something_else_is_unexpected_and_keeps_its_reading(desk):
    result = desk.answer(spliced("student"), kind=Ask.Goal.CHOICE, options=MENU)
    assert (result.outcome, result.answer) == (Ask.Result.NOT_UNDERSTOOD, "")
    assert result.translation.doubt == result.translation.UNEXPECTED
    assert result.translation.text == "student"


def test_a_turn_that_needs_repair_ends_the_question_as_unseen(desk):
    result = desk.answer(spliced(without_hands(sign("help"))), kind=Ask.Goal.YES_NO)
    assert result.outcome == Ask.Result.NOT_UNDERSTOOD
    assert result.translation.doubt == result.translation.UNSEEN


def test_an_unknown_option_is_refused_and_leaves_the_open_question_alone(desk):
    _, first = desk.ask(kind=Ask.Goal.CHOICE, options=MENU)
    refusal = desk.answer([], kind=Ask.Goal.CHOICE, options=["docter", "help"])
    assert refusal.outcome == Ask.Result.REFUSED
    assert "doctor" in refusal.message.lower()
    assert "teach" in refusal.message
    desk.play(spliced("help"))
    assert desk.result_of(first).answer == "Help"


def test_a_touch_answers_and_the_hand_that_made_it_does_not_answer_the_next_question(desk):
    touches = topics.publisher(desk, Touch)
    _, first = desk.ask(kind=Ask.Goal.CHOICE, options=MENU, prompt="touch")
    assert desk.wait(lambda: desk.events[Question] and desk.events[Question][-1].prompt == "touch")
    reach, asked = spliced("student"), desk.events[Question][-1].id
    desk.play(reach[:60])
    assert desk.wait(lambda: desk.events[Decision][-1].turn and desk.feedback[-1].signing)
    stale = touches.msg_type(question_id=asked - 1, answer="Help")
    touch = touches.msg_type(question_id=asked, answer="doctor")
    desk.repeat(lambda: (touches.publish(stale), touches.publish(touch)), until=first.done)
    assert (desk.result_of(first).answer, desk.result_of(first).touched) == ("doctor", True)
    assert desk.answer(reach[60:] + spliced("yes"), kind=Ask.Goal.YES_NO).answer == "yes"


def test_an_asker_gets_each_slot_as_it_is_filled(desk, asker):
    touches, seen = topics.publisher(desk, Touch), []

    def touch_the_next(feedback):
        seen.append(([slot.option for slot in feedback.slots], feedback.touch_only))
        if feedback.slots:
            touches.publish(touches.msg_type(answer="today" if seen[-1][0][0] else "xyzzy"))

    asker.on_feedback = touch_the_next
    slots = [SlotMenu("wish", ("help", "xyzzy")), SlotMenu("day", ("today", "tomorrow"))]
    filled, result = asker.fill("", slots, 600, labels=[Label("xyzzy", "Magic", "wand")])
    assert (filled, result.touch_only) == ({"wish": "xyzzy", "day": "today"}, ["xyzzy"])
    assert (["xyzzy", ""], ["xyzzy"]) in seen
    assert "least and the greatest" in asker.number("", between=(9, 1)).message


def test_say_counts_as_active_gives_keypoints_and_stops_when_the_person_signs(desk, asker):
    frames, sayings, results = [], [], []
    topics.listener(desk, RobotSigning, frames.append)
    topics.listener(desk, Saying, sayings.append)
    assert "cannot be signed" in asker.say("5 €").message
    asker.start(Say.Goal(signs=["1", "fs-" + "ab" * 50]), on_result=results.append)

    def has_begun():
        rclpy.spin_once(asker._node, timeout_sec=0)
        is_active = desk.events[Decision][-1].action == Action.CONTINUE
        return is_active and sayings and len(frames) > 45

    desk.repeat(lambda: desk.play(rest(0.1)), until=has_begun)
    desk.play(spliced("student"))
    assert desk.wait(lambda: rclpy.spin_once(asker._node, timeout_sec=0) or results)
    assert (results[0].outcome, results[0].shown) == (Say.Result.GAVE_WAY, 1)
    assert desk.wait(lambda: sayings[-1].state == SayingState.STOPPED)
    assert np.ptp([each.signer.points[kp.WRISTS, 1] for each in frames], axis=0).max() > 0.1


def test_a_goal_ends_when_it_is_replaced_cancelled_or_out_of_time(desk):
    _, replaced = desk.ask(kind=Ask.Goal.YES_NO)
    handle, cancelled = desk.ask(kind=Ask.Goal.YES_NO)
    assert "replaced" in desk.result_of(replaced).message
    handle.cancel_goal_async()
    assert desk.result_of(cancelled).outcome == Ask.Result.NO_ANSWER
    assert cancelled.result().status == GoalStatus.STATUS_CANCELED
    assert "in time" in desk.answer([], timeout_s=0.2).message


def test_the_floor_and_the_question_tell_that_the_person_has_left(desk):
    assert desk.wait(lambda: desk.events[Floor] and desk.events[Floor][-1].partner == 0)
    empty = [replace(frame, signers=()) for frame in rest(2.3)]
    assert desk.answer(empty).outcome == Ask.Result.PERSON_LEFT
    assert desk.wait(lambda: desk.events[Floor][-1].partner is None)


def test_the_model_changes_between_turns_and_a_bad_one_leaves_it_working(desk):
    assert "neither a folder" in desk.set(translation_model="asll").reason
    for model, language in (("dgs", "de"), ("asl", "en")):
        assert desk.set(translation_model=model).successful
        assert desk.answer(spliced("help")).translation.language == language
    assert footage.finals(desk.events[Translation])[-1].reading.text == "help"


def test_the_readmes_behaviour_node_asks_and_confirms(desk, namespace):
    example = ROOT / "examples/front_desk.py"
    assert example.read_text().split('"""')[-1].strip() in (ROOT / "README.md").read_text()
    command = [sys.executable, example, "--ros-args", "-r", f"__ns:={namespace}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=dict(os.environ)) as behaviour:
        try:
            for word, kind in (("help", QuestionKind.CHOICE), ("yes", QuestionKind.YES_NO)):
                assert desk.wait(lambda kind=kind: is_asked(desk, kind))
                desk.play(spliced(word))
            assert desk.wait(lambda: is_asked(desk, QuestionKind.CHOICE))
        finally:
            behaviour.kill()
        assert b"Is it help?\nSomebody is on the way." in behaviour.stdout.read()


def is_asked(desk, kind):
    latest = desk.events[Question][-1:]
    return any(question.is_open and question.kind == kind for question in latest)


@pytest.mark.parametrize("name", NODES)
def test_an_asker_does_not_wait_for_a_node_that_hangs(desk, asker, name):
    process = desk.processes[name]
    result = asker.ask(Ask.Goal(timeout_s=600.0), lambda _: process.send_signal(signal.SIGSTOP))
    process.send_signal(signal.SIGCONT)
    assert (result.outcome, result.cause) == (Ask.Result.NO_ANSWER, Ask.Result.NODE_DOWN)
    assert result.message == Asker.NODE_IS_DOWN


def test_a_node_that_is_stopped_ends_its_goal_first(desk):
    _, future = desk.ask(kind=Ask.Goal.YES_NO)
    desk.processes["turn"].send_signal(signal.SIGINT)
    assert desk.result_of(future).cause == Ask.Result.NODE_DOWN
