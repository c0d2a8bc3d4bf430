"""The nodes, each in its own process."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

PACKAGE = "sign_turntaking"
BAD_INPUT = 2

# An argument left empty keeps the value from params_file, or else the node's default.
PARAMETERS = {
    "camera": "A device or video file to read, where there is no camera driver.",
    "image_topic": "The camera's images; /camera/image_raw by default.",
    "compressed": "true takes the images from <image_topic>/compressed.",
    "share_pictures": "true offers camera, debug_image and crops to other machines too.",
    "share_names": "true publishes a spelled question's list of names, so that bags hold it.",
    "mode": "robot (the default) or observer.",
    "second_image_topic": "A second camera, for observer mode.",
    "turn_model": "A bundled projection model, a model folder or none; turn by default.",
    "translation_model": "A bundled translation model or a model folder; asl by default.",
    "vocabulary": "What may be named without a question: all (the default), core, or words.",
    "spelling_model": "What reads letters and digits; by default that of the model's language.",
    "screen_language": "Of the screen's own words: en (the default), de or a YAML file.",
    "screen_clips": "A folder of sign videos for the screen.",
    "sign_poses": "A folder of .pose files that the robot signs with, each named by its word.",
    "policy": "projection (the default) or timer.",
    "preset": "patient, balanced (the default) or quick.",
    "device": "Where the translation model runs; cpu by default.",
}
OTHERS = {
    "params_file": ("", "A ROS parameter file."),
    "namespace": ("sign", "Of the nodes, their topics and their services."),
    "use_sim_time": ("", "true follows /clock; false by default."),
    "hri": ("false", "true adds the ROS4HRI bridge, which needs hri_msgs, and tracks faces."),
    "screen": ("false", "true serves the visitor's screen, at http://127.0.0.1:8765/."),
}


def stop_on_bad_input(event, context):
    """A crashed node is restarted, but that cannot mend a wrong file or parameter."""
    if event.returncode == BAD_INPUT:
        return Shutdown(reason="bad input: see the error above")
    return None


def start(context):
    values = context.launch_configurations
    given = {name: values[name] for name in PARAMETERS if values[name]}
    switches = ("hri", "screen", "use_sim_time")
    hri, screen, sim_time = (values[name].lower() in ("true", "1") for name in switches)
    given |= {"face": "true"} if hri else {}
    # The nodes check and convert the text, so that a wrong value gets their one-line error.
    parameters = [
        {name: ParameterValue(value, value_type=str) for name, value in given.items()}
        | ({"use_sim_time": sim_time} if values["use_sim_time"] else {})
    ]
    if values["params_file"]:
        file = Path(values["params_file"]).expanduser()
        if not file.is_file():  # launch_ros would only warn, and go on without it
            raise RuntimeError(f"params_file {file}: no such file")
        parameters.insert(0, str(file))
    return [
        Node(
            package=PACKAGE,
            executable=f"{name}_node",
            namespace=values["namespace"],
            parameters=parameters,
            respawn=True,
            respawn_delay=1.0,
            output="screen",
            on_exit=stop_on_bad_input,
        )
        for name in ["pose", "turn", "translation"] + ["hri"] * hri + ["screen"] * screen
    ]


def generate_launch_description():
    arguments = {name: ("", text) for name, text in PARAMETERS.items()} | OTHERS
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=text)
                for name, (default, text) in arguments.items()
            ),
            OpaqueFunction(function=start),
        ]
    )
