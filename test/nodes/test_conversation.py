"""Visits and answers with the live turn and translation nodes, and behaviour code beside them."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rclpy.node import Node
from std_msgs.msg import Bool

from sign_turntaking import Answer, Cause, Decision, Question, Touch, Translation
from sign_turntaking.action import Ask
from sign_turntaking.nodes.asker import Asker
from sign_turntaking.nodes.common import topics
from sign_turntaking.nodes.common.dds import subscribers
from sign_turntaking.nodes.visitors import Visitors
from sign_turntaking.recordings import bag
from test.nodes.desk import NODES, Desk
from test.support import footage, puppet
from test.support.bags import read_events
from test.support.checkout import ROOT
from test.support.harness import Probe, executable, running_nodes, start_node
from test.support.processes import Process
from test.support.spelled import hands_of, spelled
from test.support.splicing import rest, spliced

PARAMETERS = ["use_sim_time:=true"]
NOBODY = [replace(frame, signers=()) for frame in rest(2.3)]


@pytest.fixture(scope="module")
def graph(namespace, tmp_path_factory):
    """`record` starts before the nodes, and has to wait for them."""
    folder = tmp_path_factory.mktemp("recorded") / "bag"
    command = [executable("sign-turntaking"), "record", folder, "--namespace", namespace]
    recorder = Process(command, stdout=subprocess.PIPE)
    with recorder, running_nodes(namespace, PARAMETERS, NODES) as processes:
        desk = Desk(namespace)
        desk.processes, desk.recorder, desk.bag = processes, recorder, folder
        try:
            assert recorder.stdout.readline().startswith(b"Recording")
            desk.connect()
            yield desk
        finally:
            recorder.kill()
            desk.destroy_node()


@pytest.fixture
def desk(graph):
    graph.play(NOBODY + rest(1.5))
    graph.events.clear()
    return graph


@contextmanager
def example(name, desk):
    command = [sys.executable, ROOT / f"examples/{name}.py", "--ros-args", "-r"]
    command += [f"__ns:={desk.get_namespace()}"]
    with Process(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
            desk.ask(timeout_s=0.1)  # which replaces the goal that it has left behind


def wait_for_prompt(desk, prompt):
    def is_open():
        return any(each.is_open and prompt in each.prompt for each in desk.events[Question][-1:])

    assert desk.wait(is_open)
    return desk.events[Question][-1].id


def touch(desk, prompt, answer):
    touches, asked = topics.publisher(desk, Touch), wait_for_prompt(desk, prompt)
    message = touches.msg_type(question_id=asked, answer=answer)
    desk.repeat(
        lambda: touches.publish(message),
        until=lambda: asked in {each.question_id for each in desk.events[Answer]},
    )
    desk.destroy_publisher(touches)


def restart(desk, name):
    desk.processes[name].kill()
    desk.processes[name].wait()
    desk.processes[name] = start_node(name, desk.get_namespace(), PARAMETERS)


def test_a_subscriber_that_lags_misses_no_question(namespace):
    probe = Probe(f"{namespace}_lagging", kinds=())
    questions, encoder, ids = topics.publisher(probe, Question), topics.new_encoder(), []
    topics.listener(probe, Question, lambda question: ids.append(question.id))
    assert probe.wait(questions.get_subscription_count)
    for number in (1, 2, 3):
        questions.publish(encoder.encode(Question(id=number)))
    assert probe.wait(lambda: 3 in ids)
    assert ids == [1, 2, 3]
    probe.destroy_node()


def test_a_bag_replays_to_the_answers_that_the_robot_got(desk):
    recorder = f"{desk.get_namespace()}/recorder"
    assert desk.wait(lambda: recorder in subscribers(desk, "keypoints"))
    menu = {"kind": Ask.Goal.CHOICE, "options": ["help", "doctor"]}
    desk.answer(spliced("help"), **menu)
    desk.answer(spliced("student"), **menu)
    desk.answer(rest(1.5), timeout_s=1.0, **menu)
    desk.answer(NOBODY, **menu)
    desk.ask(prompt="Touch", **menu)
    touch(desk, "Touch", "doctor")
    assert desk.wait(lambda: len(list(read_events(desk.bag, Answer))) == 5)
    desk.recorder.send_signal(signal.SIGTERM)
    assert desk.recorder.wait(60) == 0

    def outcomes(events):
        answers = (each for each in events if isinstance(each, Answer))
        return [(a.outcome.name, a.answer, a.cause, a.touched, a.question_id) for a in answers]

    live = outcomes(read_events(desk.bag, Answer))
    names = ["ANSWERED", "NOT_UNDERSTOOD", "NO_ANSWER", "PERSON_LEFT", "ANSWERED"]
    assert [name for name, *_ in live] == names
    assert outcomes(footage.converse(bag.read_inputs(desk.bag))) == live


def test_a_behaviour_tree_ticks_on_while_it_asks_and_cancels_the_question(desk):
    alarm = desk.create_publisher(Bool, "alarm", 1)
    with example("behaviour_tree", desk) as tree:
        wait_for_prompt(desk, "Shall I lead you?")
        desk.play(spliced("yes"))
        assert tree.stdout.readline() == "Follow me.\n"
        assert desk.wait(lambda: desk.events[Answer] and desk.events[Question][-1].is_open)
        desk.repeat(
            lambda: alarm.publish(Bool(data=True)),
            until=lambda: desk.events[Answer][-1].cause == Cause.CANCELLED,
        )


def test_a_lost_reader_ends_the_question_and_the_turn(desk, sign_data):
    word = spelled("bad", hands_of(signer_id="massey1"), np.random.default_rng(0))
    frames = puppet.frames(puppet.resting(2.5) + word + puppet.resting(1))
    desk.play(frames[:75])
    _, result = desk.ask(kind=Ask.Goal.SPELLING)
    desk.play(frames[75:120])
    desk.processes["translation"].kill()
    desk.play(frames[120:])
    assert desk.result_of(result).cause == Ask.Result.NODE_DOWN
    assert desk.wait(lambda: footage.finals(desk.events[Translation]))
    assert not footage.finals(desk.events[Translation])[0].reading.understood
    restart(desk, "translation")
    desk.connect()
    desk.play(rest(2))
    assert desk.answer(spliced("help")).answer == "help"


def test_a_question_ends_whichever_node_is_inactive(desk):
    def change(name, transition):
        service = f"{name}/change_state"
        assert desk.call(ChangeState, service, transition=Transition(id=transition)).success

    change("turn", Transition.TRANSITION_DEACTIVATE)
    change("translation", Transition.TRANSITION_DEACTIVATE)
    assert desk.answer([]).cause == Ask.Result.NODE_DOWN
    change("turn", Transition.TRANSITION_ACTIVATE)
    assert desk.answer([]).cause == Ask.Result.NODE_DOWN
    change("translation", Transition.TRANSITION_ACTIVATE)
    desk.connect()


def test_nobody_waits_for_the_next_visitor_to_leave_in_place_of_the_last(desk):
    node = Node("behaviour", namespace=desk.get_namespace())
    asker, visitors = Asker(node), Visitors(node)
    assert asker.wait_until_ready(60)
    visitors.wait_for_arrival()
    desk.play(NOBODY + rest(1.5))
    assert asker.yes_no("").outcome == Ask.Result.PERSON_LEFT
    node.create_timer(30, lambda: pytest.fail("it waits for the newcomer"))
    visitors.wait_for_departure()
    node.destroy_node()


def test_the_desk_asks_no_empty_room_and_no_stranger_after_a_restart(desk):
    with example("reception", desk):
        wait_for_prompt(desk, "What do you need?")
        desk.play(NOBODY)
        assert desk.wait(lambda: desk.events[Answer])
        desk.play(NOBODY)
        desk.pause(1)
        assert not desk.events[Question][-1].is_open

        desk.play(rest(1))
        touch(desk, "What do you need?", "appointment")
        touch(desk, "Which day?", "today|now")
        touch(desk, "Your name?", "anna")
        wait_for_prompt(desk, "Anna")
        desk.play(spliced("student")[:60])
        assert desk.wait(lambda: desk.events[Decision][-1].turn)
        ids = [desk.events[Decision][-1].turn.id, desk.events[Question][-1].id]
        restart(desk, "turn")
        desk.events.clear()
        desk.repeat(
            lambda: desk.play(rest(0.2), in_step=False), until=lambda: desk.events[Question]
        )
        assert [each.prompt for each in desk.events[Question]] == ["What do you need?"]
        desk.play(spliced("help"))
        assert desk.wait(
            lambda: desk.events[Answer][-1:] and desk.events[Answer][-1].answer == "help"
        )
        assert footage.finals(desk.events[Translation])[0].turn_id > ids[0]
        assert desk.events[Question][0].id > ids[1]
