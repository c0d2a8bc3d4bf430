"""Nodes that are killed in the middle of a turn, and messages that would poison them."""

import resource
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import footage
from benchmarks.harness import Probe, executable, running_nodes, start_node
from sign_turntaking.events import Action, Prediction, Translation
from sign_turntaking.keypoints import Frame
from sign_turntaking.nodes import topics
from sign_turntaking.recordings import bag
from test.nodes.scenario import connect, heard, show


@pytest.fixture(scope="module")
def graph(namespace):
    with running_nodes(namespace) as processes:
        probe = Probe(namespace)
        probe.wait_for_nodes()
        yield probe, processes
        probe.destroy_node()


@pytest.mark.parametrize("name", ["translation", "turn", "pose"])
def test_a_killed_node_causes_no_stale_answer_and_work_resumes(graph, namespace, clip, name):
    (probe, processes), video = graph, [(t, p[::2, ::2]) for t, p in clip("help")]
    connect(probe, video[0][1])
    probe.heard.clear()
    show(probe, video[:35], 0)
    processes[name].kill()
    processes[name].wait()
    processes[name] = start_node(name, namespace)  # as launch does
    probe.pause(3)
    probe.wait_for_nodes()
    probe.stamp += 6
    connect(probe, video[-1][1])
    show(probe, video[-1:], 0.5)
    assert not heard(probe, Action.CLAIM)
    assert not footage.finals(probe.heard[Translation])
    assert [process.poll() for process in processes.values()] == [None] * 3
    show(probe, video, 0.5)
    assert probe.wait(lambda: footage.finals(probe.heard[Translation]))
    probe.catch_up()
    (claim,), (final,) = heard(probe, Action.CLAIM), footage.finals(probe.heard[Translation])
    assert (final.turn_id, final.reading.text) == (claim.turn.id, "help")


def test_bad_keypoints_are_dropped_and_poison_nothing(graph, demo_frames):
    probe, encoder = graph[0], topics.new_encoder()
    publisher = topics.publisher(probe, Frame)
    assert probe.wait(lambda: publisher.get_subscription_count() >= 3)
    probe.destroy_subscription(next(s for s in probe.subscriptions if "keypoints" in s.topic_name))
    probe.heard.clear()
    faults = {40: [np.nan] * 100, 50: [np.inf] * 100, 60: [0.5] * 99}
    for index, frame in enumerate(demo_frames[:130]):
        message = encoder.encode(replace(frame, t=probe.stamp + 10 + frame.t, epoch=1))
        if index in faults:
            message.signers[0].body = faults[index]
        publisher.publish(message)
        probe.pause(0.015)
    assert probe.wait(lambda: footage.finals(probe.heard[Translation]))
    assert footage.finals(probe.heard[Translation])[0].reading.text == "help"
    assert np.isfinite([s.bins for p in probe.heard[Prediction] for s in p.signers]).all()
    assert probe.wait(lambda: "body has" in probe.diagnostics["turn"].message)


def test_a_full_disk_ends_record_with_one_line_and_a_readable_bag(graph, demo_frames, tmp_path):
    probe, encoder = graph[0], topics.new_encoder()
    publisher = topics.publisher(probe, Frame)
    message = encoder.encode(replace(demo_frames[50], signers=demo_frames[50].signers * 40))
    command = [executable("sign-turntaking"), "record", tmp_path / "bag", "--seconds", "60"]
    command += ["--namespace", probe.get_namespace()]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as recorder:
        assert recorder.stdout.readline().startswith("Recording")
        resource.prlimit(recorder.pid, resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))
        while recorder.poll() is None:
            publisher.publish(message)
            probe.pause(0.02)
        error = recorder.stderr.read()
    assert (recorder.returncode, error.count("\n"), str(tmp_path) in error) == (2, 1, True), error
    assert len(list(bag.read_inputs(tmp_path / "bag"))) > 10
