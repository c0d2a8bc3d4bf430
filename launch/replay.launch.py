"""A bag through the live nodes, on simulated time. It takes robot.launch.py's arguments too."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
)
from launch_ros.substitutions import ExecutableInPackage

PLAYER_PARAMETERS = (
    "image_topic",
    "second_image_topic",
    "compressed",
    "share_pictures",
    "share_names",
)


def play(context):
    """A bag of images must go to the topics that the pose node was given."""
    values = context.launch_configurations
    command = [ExecutableInPackage("sign-turntaking", "sign_turntaking"), "play", "--clock"]
    command += ["--namespace", values["namespace"], "--rate", values["rate"]]
    command += ["--wait", "inf"]  # our nodes are on their way, however slow the machine
    if values["params_file"]:
        command += ["--params-file", str(Path(values["params_file"]).expanduser())]
    for name in PLAYER_PARAMETERS:
        if values[name]:
            command += ["--param", f"{name}={values[name]}"]
    ending = Shutdown(reason="the bag has ended")
    return [ExecuteProcess(cmd=[*command, "--", values["bag"]], output="screen", on_exit=ending)]


def generate_launch_description():
    nodes = IncludeLaunchDescription(
        str(Path(__file__).with_name("robot.launch.py")),
        launch_arguments={"use_sim_time": "true"}.items(),
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="A rosbag of keypoints or images."),
            DeclareLaunchArgument("rate", default_value="1.0", description="Times real speed."),
            nodes,
            OpaqueFunction(function=play),
        ]
    )
