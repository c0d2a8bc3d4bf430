"""A probe that plays keypoints to the turn and translation nodes, and asks questions."""

from dataclasses import replace

from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter

from sign_turntaking.action import Ask
from sign_turntaking.core.events import (
    Answer,
    Decision,
    Floor,
    Prediction,
    Question,
    State,
    Status,
    Translation,
)
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.decoding import decode
from sign_turntaking.nodes.common import topics
from test.support.harness import Probe
from test.support.splicing import rest

NODES = ("turn", "translation")


class Desk(Probe):
    """It takes the pose node's place, and asks."""

    def __init__(self, namespace):
        super().__init__(
            namespace, kinds=(Prediction, Decision, Floor, Translation, Answer, Status)
        )
        topics.subscription(self, Question, self._on_question)
        self.client = ActionClient(self, Ask, "ask")
        self.feedback = []
        self.stamp = 1000.0
        self._keypoints = topics.publisher(self, Frame)
        self._encoder = topics.new_encoder()

    def _on_question(self, message):
        self.events[Question].append(decode(Question, message))

    def connect(self):
        self.wait_for_nodes(NODES)
        self.events[Status].clear()
        self.repeat(
            lambda: self.play(rest(0.1), in_step=False),
            until=lambda: self.events[Status] and self.events[Status][-1].state > State.NO_CAMERA,
        )
        assert self.wait(self.client.server_is_ready)

    def play(self, frames, *, in_step=True):
        """Never more than half a second ahead of the turn node, whose queue is short."""
        for index, frame in enumerate(frames, start=1):
            self.stamp += 1 / 30
            self._keypoints.publish(self._encoder.encode(replace(frame, t=self.stamp)))
            if in_step and index % 15 == 0 and frame.signers:
                self.catch_up()

    def ask(self, **goal):
        """The goal's handle, and the future of its result."""
        self.feedback = own = []
        goal = Ask.Goal(**{"timeout_s": 600.0} | goal)
        sent = self.client.send_goal_async(goal, lambda message: own.append(message.feedback))
        assert self.wait(sent.done)
        result = sent.result().get_result_async()
        assert self.wait(lambda: result.done() or self.feedback)
        return sent.result(), result

    def result_of(self, future):
        assert self.wait(future.done)
        return future.result().result

    def answer(self, frames, **goal):
        _, future = self.ask(**goal)
        self.play(frames)
        return self.result_of(future)

    def set(self, **values):
        parameters = [Parameter(k, value=v).to_parameter_msg() for k, v in values.items()]
        name = "translation/set_parameters"
        return self.call(SetParameters, name, parameters=parameters).results[0]
