"""A question as a leaf of a `py_trees` tree, which goes on ticking while the visitor answers.

A `True` on the topic `alarm` outranks the question, and cancels it. Start the robot first.
"""

import py_trees
import rclpy
from py_trees.common import Status
from std_msgs.msg import Bool

from sign_turntaking.action import Ask
from sign_turntaking.nodes.asker import Asker


class AskYesNo(py_trees.behaviour.Behaviour):
    """It succeeds on a yes."""

    def __init__(self, asker, prompt):
        super().__init__(prompt)
        self.asker, self.question = asker, None

    def initialise(self):
        self.question = self.asker.start(Ask.Goal(kind=Ask.Goal.YES_NO, prompt=self.name))

    def update(self):
        if self.question.result is None:
            return Status.RUNNING
        return Status.SUCCESS if self.question.result.answer == "yes" else Status.FAILURE

    def terminate(self, new_status):
        if self.question and self.question.result is None:
            self.question.cancel()


class Alarm(py_trees.behaviour.Behaviour):
    def __init__(self, node):
        super().__init__("Alarm?")
        self.is_on = False
        node.create_subscription(Bool, "alarm", self.on_alarm, 1)

    def on_alarm(self, message):
        self.is_on = message.data

    def update(self):
        return Status.SUCCESS if self.is_on else Status.FAILURE


rclpy.init()
node = rclpy.create_node("guide", namespace="sign")
asker = Asker(node)
asker.wait_until_ready()
question = AskYesNo(asker, "Shall I lead you?")
tree = py_trees.composites.Selector("Guide", memory=False, children=[Alarm(node), question])
while True:
    tree.tick_once()
    if question.status == Status.SUCCESS:
        print("Follow me.", flush=True)
    rclpy.spin_once(node, timeout_sec=0.1)
