"""The reception desk, with the nodes and the screen. It takes robot.launch.py's arguments too."""

import sys
from pathlib import Path

from launch import LaunchDescription
from launch.actions import ExecuteProcess, IncludeLaunchDescription, OpaqueFunction

DESK = Path(__file__).parents[1] / "examples" / "reception.py"


def desk(context):
    namespace = context.launch_configurations["namespace"].strip("/")
    command = [sys.executable, str(DESK), "--ros-args", "-r", f"__ns:=/{namespace}"]
    return [ExecuteProcess(cmd=command, name="reception", output="screen", respawn=True)]


def generate_launch_description():
    nodes = IncludeLaunchDescription(
        str(Path(__file__).with_name("robot.launch.py")),
        launch_arguments={"screen": "true"}.items(),
    )
    return LaunchDescription([nodes, OpaqueFunction(function=desk)])
