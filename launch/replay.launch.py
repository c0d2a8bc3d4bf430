"""A bag through the live nodes, on simulated time. It takes robot.launch.py's arguments too."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, IncludeLaunchDescription, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage


def generate_launch_description():
    player = ExecuteProcess(
        cmd=[
            ExecutableInPackage("sign-turntaking", "sign_turntaking"),
            *("play", "--clock", "--namespace", LaunchConfiguration("namespace")),
            *("--rate", LaunchConfiguration("rate"), "--", LaunchConfiguration("bag")),
        ],
        output="screen",
        on_exit=Shutdown(reason="the bag has ended"),
    )
    nodes = IncludeLaunchDescription(
        str(Path(__file__).with_name("robot.launch.py")),
        launch_arguments={"use_sim_time": "true"}.items(),
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="A rosbag of keypoints or images."),
            DeclareLaunchArgument("rate", default_value="1.0", description="Times real speed."),
            nodes,
            player,
        ]
    )
