"""Nodes that are killed in the middle of a turn, and messages that would poison them."""

import resource
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from sign_turntaking.core.events import Action, Prediction
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.nodes.common import topics
from sign_turntaking.recordings import bag
from test.nodes.scenario import (
    STILL_TIME,
    connect,
    decided,
    finals,
    hold,
    sign,
    sign_and_be_answered,
    start_afresh,
)
from test.support.harness import Probe, executable, running_nodes, start_node
from test.support.processes import Process


@pytest.fixture(scope="module")
def graph(namespace, clip):
    with running_nodes(namespace, STILL_TIME) as processes:
        probe = Probe(namespace)
        probe.wait_for_nodes()
        connect(probe, clip("help")[0][1])
        yield probe, processes
        probe.destroy_node()


@pytest.mark.parametrize("name", ["translation", "turn", "pose"])
def test_a_killed_node_causes_no_stale_answer_and_work_resumes(graph, namespace, clip, name):
    (probe, processes), video = graph, clip("help")
    start_afresh(probe)
    sign(probe, video[:35])
    processes[name].kill()
    processes[name].wait()
    probe.pause(0.5)  # for its last report
    del probe.diagnostics[name]
    processes[name] = start_node(name, namespace, STILL_TIME)  # as launch does
    probe.wait_for_nodes([name])
    probe.stamp += 6
    connect(probe, video[-1][1])
    hold(probe, video[-1][1], 1)
    probe.catch_up()
    assert not decided(probe, Action.CLAIM)
    assert not finals(probe)
    assert [process.poll() for process in processes.values()] == [None] * 3
    assert sign_and_be_answered(probe, video) == "help"


def test_bad_keypoints_are_dropped_and_poison_nothing(graph, demo_frames):
    probe, encoder = graph[0], topics.new_encoder()
    publisher = topics.publisher(probe, Frame)
    probe.destroy_subscription(next(s for s in probe.subscriptions if "keypoints" in s.topic_name))
    start = probe.stamp + 1

    def publish(frame, body=None):
        probe.stamp = start + frame.t
        message = encoder.encode(replace(frame, t=probe.stamp, epoch=99))
        message.signers[0].body = body or message.signers[0].body
        publisher.publish(message)

    def complains():
        return "body has" in probe.diagnostics["turn"].message

    probe.repeat(lambda: publish(demo_frames[0], [0.5] * 99), until=complains)
    probe.events.clear()
    faults = {40: [np.nan] * 100, 50: [np.inf] * 100, 60: [0.5] * 99}
    for index, frame in enumerate(demo_frames[:130]):
        publish(frame, faults.get(index))
        if index % 10 == 5:  # the nodes' queues must not overflow
            probe.catch_up()
    assert probe.wait(lambda: finals(probe))
    assert finals(probe)[0].reading.text == "help"
    assert np.isfinite([s.bins for p in probe.events[Prediction] for s in p.signers]).all()
    probe.destroy_publisher(publisher)


def test_a_full_disk_ends_record_with_one_line_and_a_readable_bag(graph, demo_frames, tmp_path):
    probe, encoder = graph[0], topics.new_encoder()
    publisher = topics.publisher(probe, Frame)
    message = encoder.encode(replace(demo_frames[50], signers=demo_frames[50].signers * 40))
    command = [executable("sign-turntaking"), "record", tmp_path / "bag", "--seconds", "90"]
    command += ["--namespace", probe.get_namespace()]
    with Process(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as recorder:
        assert recorder.stdout.readline().startswith("Recording")
        resource.prlimit(recorder.pid, resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))
        while recorder.poll() is None:
            probe.stamp += 1 / 30
            message.header = encoder.header(probe.stamp)
            publisher.publish(message)
            probe.pause(0.02)
        error = recorder.stderr.read()
    assert (recorder.returncode, error.count("\n"), str(tmp_path) in error) == (2, 1, True), error
    assert len(list(bag.read_inputs(tmp_path / "bag"))) > 10
