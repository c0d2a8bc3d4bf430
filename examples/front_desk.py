"""A behaviour node that asks each visitor what they need. Start the robot first."""

import rclpy

from sign_turntaking.action import Ask
from sign_turntaking.nodes.asker import Asker

rclpy.init()
asker = Asker(rclpy.create_node("desk", namespace="sign"))
asker.wait_until_ready()
options = ["appointment", "doctor", "help", "toilet|bathroom"]
prompt = "What do you need?"
while True:
    print(prompt, *options, sep="\n  ", flush=True)
    result = asker.choice(prompt, options)
    if result.outcome == Ask.Result.ANSWERED:
        print(f"Is it {result.answer}?", flush=True)
        if asker.yes_no(f"Is it {result.answer}?").answer == "yes":
            print("Somebody is on the way.", flush=True)
    elif result.outcome == Ask.Result.NOT_UNDERSTOOD:
        print("Please sign it again, one sign at a time.", flush=True)
    elif result.outcome == Ask.Result.REFUSED:
        raise SystemExit(result.message)
