"""A behaviour node that asks nothing, and answers whatever is signed. Start the robot first."""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import Bool

from sign_turntaking.msg import Translation, TurnDecision


class Behaviour(Node):
    def __init__(self):
        super().__init__("behaviour", namespace="sign")
        self.active = self.create_publisher(Bool, "robot/active", 10)
        self.create_subscription(TurnDecision, "decision", self.on_decision, 10)
        self.create_subscription(Translation, "translation", self.on_translation, 10)
        self.reply_timer = self.create_timer(2.0, self.finish)
        self.reply_timer.cancel()

    def on_decision(self, message):
        if message.action == TurnDecision.GIVE_WAY:
            self.finish()
        elif message.action == TurnDecision.REPAIR:
            self.reply("I lost sight of your hands. Again, please?")
        elif message.action == TurnDecision.LISTEN and message.turn_id:
            self.show("green", "I am watching")

    def on_translation(self, message):
        if message.final:
            self.reply(f"You signed: {message.text}" if message.understood else "Again, please?")

    def reply(self, text):
        self.show("blue", text)
        self.active.publish(Bool(data=True))
        self.reply_timer.reset()

    def finish(self):
        self.reply_timer.cancel()
        self.active.publish(Bool(data=False))
        self.show("green", "Your turn")

    def show(self, colour, text):
        print(f"[{colour}] {text}", flush=True)  # drive your light and your screen here


rclpy.init()
with suppress(KeyboardInterrupt, ExternalShutdownException):
    rclpy.spin(Behaviour())
