"""A program with ROS's default settings, which prints the topic of each message that it gets."""

import rclpy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image

from sign_turntaking.msg import Signers

TOPICS = {"/camera/image_raw": Image, "/sign/debug_image": Image, "/sign/keypoints": Signers}

if __name__ == "__main__":
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("watcher")
    for topic, kind in TOPICS.items():
        node.create_subscription(kind, topic, lambda _, name=topic: print(name, flush=True), 1)
    rclpy.spin_until_future_complete(node, rclpy.Future(), timeout_sec=60)
