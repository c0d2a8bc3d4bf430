"""The `sign-turntaking` command. Each command imports what it needs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sign_translation.common.errors import InputError
from sign_translation.meanings import Meaning
from sign_turntaking.cli.shell import new_app, run_app
from sign_turntaking.parameters import Parameters

app = new_app("Turn-taking and translation for a robot that converses with someone who signs.")

Inputs = Annotated[
    list[str],
    typer.Argument(help="A video, camera number, rosbag or .pose file; or two of a kind."),
]
Mode = Annotated[str | None, typer.Option(help="robot, or observer (the default for two inputs).")]
Preset = Annotated[str | None, typer.Option(help="patient, balanced (the default) or quick.")]
Policy = Annotated[str | None, typer.Option(help="projection (the default) or timer.")]
Model = Annotated[str | None, typer.Option(help="A bundled model's name, or a model folder.")]
ParamsFile = Annotated[Path | None, typer.Option(help="A ROS parameter file.")]
Params = Annotated[
    list[str] | None, typer.Option("--param", "-p", help="Any parameter, as name=value.")
]
Topics = Annotated[
    list[str] | None, typer.Option("--topic", help="Which topic of a bag; twice for two cameras.")
]
Fps = Annotated[float | None, typer.Option(help="The frame rate, if a file states a wrong one.")]
Ask = Annotated[
    str | None,
    typer.Option(help="A question for every turn: choice, yes_no, spelling, number or anything."),
]
Options = Annotated[str | None, typer.Option(help="The answers to choose from, as a,b,c.")]
Namespace = Annotated[str, typer.Option(help="The nodes' namespace.")]
FileNamespace = Annotated[str, typer.Option(help="Whose sections of the parameter file count.")]
ImageTopic = Annotated[str | None, typer.Option(help="The camera's topic (/camera/image_raw).")]
SecondImageTopic = Annotated[str | None, typer.Option(help="A second camera's topic.")]
Compressed = Annotated[bool | None, typer.Option(help="Use JPEG on <topic>/compressed.")]

_PARAMETER_OPTIONS = (
    *("image_topic", "second_image_topic", "compressed", "mode", "preset", "policy"),
    *("turn_model", "translation_model", "vocabulary"),
)


def _settings(context: typer.Context, **more: Any) -> Parameters:
    """Of a command's parameter file, its `-p` pairs, and its options that name a parameter."""
    from sign_turntaking.formats.parameter_files import gather

    given = context.params
    file = Path(given["params_file"]) if given["params_file"] else None
    options: dict[str, Any] = {name: given.get(name) for name in _PARAMETER_OPTIONS} | more
    return gather(file, given["params"] or (), namespace=given["namespace"], **options)


@app.command(epilog="Example: sign-turntaking run talk.mp4 --out out/talk --overlay")
def run(
    context: typer.Context,
    inputs: Inputs,
    out: Annotated[Path, typer.Option(help="A folder for the results.")],
    mode: Mode = None,
    overlay: Annotated[bool, typer.Option(help="Also write overlay.mp4, with pictures.")] = False,
    show: Annotated[bool, typer.Option(help="Show the overlay in a window; q ends.")] = False,
    preset: Preset = None,
    policy: Policy = None,
    turn_model: Model = None,
    translation_model: Model = None,
    params_file: ParamsFile = None,
    params: Params = None,
    topics: Topics = None,
    fps: Fps = None,
    ask: Ask = None,
    options: Options = None,
    namespace: FileNamespace = "sign",
) -> None:
    """Run the whole pipeline on a recording or a camera, without ROS."""
    from sign_turntaking.cli.offline import run_offline
    from sign_turntaking.cli.questions import question_from
    from sign_turntaking.cli.recorded_settings import start_from_recorded

    two = len(inputs) == 2 or len(topics or ()) == 2
    settings = _settings(context, mode=mode or ("observer" if two else None))
    question = question_from(ask, options)
    settings = start_from_recorded(settings, map(Path, inputs))
    run_offline(
        inputs, topics or [], settings, out, question=question, overlay=overlay, show=show, fps=fps
    )


@app.command(epilog="Example: sign-turntaking demo --out out/demo")
def demo(
    out: Annotated[Path | None, typer.Option(help="By default a new folder in out/.")] = None,
    live: Annotated[bool, typer.Option(help="Use the ROS nodes and a scripted robot.")] = False,
) -> None:
    """Play the bundled recording."""
    from itertools import count

    from sign_turntaking.core.bundled import DEMO_BAG

    folders = (Path(f"out/demo-{number}" if number > 1 else "out/demo") for number in count(1))
    out = out or next(folder for folder in folders if not folder.exists())
    if live:
        from sign_turntaking.nodes.demo import run_demo

        run_demo(out)
    else:
        from sign_turntaking.cli.offline import run_offline

        run_offline([str(DEMO_BAG)], [], Parameters(), out)


@app.command(epilog="Example: sign-turntaking robot --camera 0")
def robot(
    context: typer.Context,
    image_topic: ImageTopic = None,
    second_image_topic: SecondImageTopic = None,
    compressed: Compressed = None,
    camera: Annotated[str | None, typer.Option(help="A device or video to publish.")] = None,
    mode: Mode = None,
    preset: Preset = None,
    policy: Policy = None,
    turn_model: Model = None,
    translation_model: Model = None,
    params_file: ParamsFile = None,
    params: Params = None,
    namespace: Namespace = "sign",
    use_sim_time: Annotated[bool, typer.Option(help="Follow /clock.")] = False,
    hri: Annotated[bool, typer.Option(help="Add the ROS4HRI bridge, and track faces.")] = False,
    screen: Annotated[bool, typer.Option(help="Serve the visitor's screen.")] = False,
) -> None:
    """Run all nodes in one process, where there is no `ros2 launch`."""
    from functools import partial

    from sign_turntaking.nodes.robot import run_robot

    settings = partial(_settings, context)
    run_robot(settings, namespace, camera=camera, use_sim_time=use_sim_time, hri=hri, screen=screen)


@app.command(epilog="Example: sign-turntaking play talk.mp4 --hold 3")
def play(
    context: typer.Context,
    inputs: Inputs,
    image_topic: ImageTopic = None,
    second_image_topic: SecondImageTopic = None,
    compressed: Compressed = None,
    namespace: Namespace = "sign",
    topics: Topics = None,
    fps: Fps = None,
    rate: Annotated[float, typer.Option(min=0.01, max=100, help="Times real speed.")] = 1.0,
    hold: Annotated[float, typer.Option(min=0, help="Seconds on the first and last frame.")] = 0.0,
    loop: Annotated[bool, typer.Option(help="Start again at the end.")] = False,
    clock: Annotated[bool, typer.Option(help="Keep the stamps, and publish /clock.")] = False,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for the nodes.")] = 60.0,
    params_file: ParamsFile = None,
    params: Params = None,
) -> None:
    """Publish a video, camera or recording onto the nodes' topics."""
    from sign_turntaking.nodes.player import Playback, run_player

    cameras = _settings(context)
    timing = (rate, hold, loop, clock, wait, fps)
    playback = Playback(inputs, topics or [], *timing, share_names=cameras.share_names)
    run_player(playback, cameras, namespace)


@app.command(epilog="Example: sign-turntaking record bags/monday")
def record(
    folder: Annotated[Path, typer.Argument(help="A new folder for the bag.")],
    images: Annotated[bool, typer.Option(help="Also keep the camera's pictures.")] = False,
    namespace: Namespace = "sign",
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after so long.")] = None,
) -> None:
    """Record the running nodes' keypoints and outputs, until Ctrl-C."""
    from sign_turntaking.nodes.recorder import run_recorder

    run_recorder(folder, namespace, images=images, seconds=seconds)


@app.command(epilog="Example: sign-turntaking evaluate bags/monday --reference m.eaf --out out/m")
def evaluate(
    context: typer.Context,
    recording: Annotated[Path, typer.Argument(help="A bag, video or .pose file, or a folder.")],
    out: Annotated[Path, typer.Option(help="A folder for the results.")],
    reference: Annotated[
        Path | None, typer.Option(help="An ELAN file or a folder; by default NAME.eaf beside it.")
    ] = None,
    cut_off_rate: Annotated[
        float,
        typer.Option(min=0, max=1, help="The share of turns that tuning may cut off or miss."),
    ] = 0.05,
    mode: Mode = None,
    preset: Preset = None,
    policy: Policy = None,
    turn_model: Model = None,
    translation_model: Model = None,
    params_file: ParamsFile = None,
    params: Params = None,
    topics: Topics = None,
    fps: Fps = None,
    ask: Ask = None,
    options: Options = None,
    namespace: FileNamespace = "sign",
) -> None:
    """Score the decisions and words against ELAN references, and tune the policy."""
    from sign_turntaking.cli.evaluate import run_evaluation
    from sign_turntaking.cli.questions import question_from

    settings = _settings(context)
    question = question_from(ask, options)
    run_evaluation(recording, reference, topics or [], settings, cut_off_rate, out, question, fps)


@app.command(
    epilog="Example: sign-turntaking teach kitchen one.mp4 two.mp4 three.mp4\n\n"
    "Example: sign-turntaking teach bags/monday --reference monday.eaf"
)
def teach(
    context: typer.Context,
    word: Annotated[
        str | None, typer.Argument(help="What the robot should report; or a corrected recording.")
    ] = None,
    clips: Annotated[
        list[str] | None, typer.Argument(help="Three to five videos, bags or .pose files.")
    ] = None,
    reference: Annotated[
        Path | None, typer.Option(help="The recording's ELAN file; by default NAME.eaf beside it.")
    ] = None,
    tiers: Annotated[
        list[str] | None, typer.Option("--tier", help="Learn from this tier, a sign a span.")
    ] = None,
    topics: Topics = None,
    fps: Fps = None,
    camera: Annotated[str | None, typer.Option(help="Film the examples with this camera.")] = None,
    takes: Annotated[int, typer.Option(min=3, max=20, help="How many to film.")] = 3,
    means: Annotated[
        Meaning | None, typer.Option(case_sensitive=False, help="What the word does; no negates.")
    ] = None,
    replace: Annotated[bool, typer.Option(help="Teach a word anew.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Forget the word.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the taught signs.")] = False,
    translation_model: Model = None,
    params_file: ParamsFile = None,
    params: Params = None,
    namespace: FileNamespace = "sign",
) -> None:
    """Add signs from a few examples, or from a corrected ELAN file. Running nodes pick them up."""
    from sign_turntaking.cli import teaching

    settings = _settings(context)
    names = [*(clips or ()), *filter(None, [camera])]
    corrected = teaching.corrected_recording([word, *names] if word else [], reference)
    if means and (corrected or remove or listing):
        raise InputError("--means goes only with a WORD that is taught, or is being taught")
    if corrected and not (camera or remove or listing):
        from sign_turntaking.cli.corrections import teach_corrections

        teach_corrections(*corrected, tiers or [], topics or [], settings, replace=replace, fps=fps)
    elif reference or tiers or topics:
        raise InputError("--reference, --tier and --topic go only with a RECORDING to learn from")
    elif listing and not (word or remove):
        teaching.list_signs(teaching.store_of(settings))
    elif word and remove and not (names or listing):
        teaching.store_of(settings).remove(word)
        print(f"Removed {word!r}.")
    elif word and names and not (remove or listing):
        teaching.teach(word, names, settings, takes=takes, replace=replace, meaning=means, fps=fps)
    elif word and means:
        teaching.set_meaning(word, means, teaching.store_of(settings))
    else:
        raise InputError(
            "give WORD with clips or --camera, or RECORDING with --reference FILE.eaf, "
            "or --remove WORD, or --list"
        )


@app.command(epilog="Example: sign-turntaking words nurse appointment")
def words(
    context: typer.Context,
    terms: Annotated[list[str] | None, typer.Argument(help="Words, or parts of words.")] = None,
    vocabulary: Annotated[str | None, typer.Option(help="What may be named unasked.")] = None,
    translation_model: Model = None,
    params_file: ParamsFile = None,
    params: Params = None,
    namespace: FileNamespace = "sign",
) -> None:
    """List or search what a model knows. Status 1 means that a word was not found."""
    from sign_turntaking.cli.words import list_words

    raise typer.Exit(0 if list_words(terms or [], _settings(context)) else 1)


@app.command(epilog="Example: sign-turntaking doctor --image-topic /camera/image_raw")
def doctor(
    context: typer.Context,
    image_topic: ImageTopic = None,
    second_image_topic: SecondImageTopic = None,
    compressed: Compressed = None,
    turn_model: Model = None,
    translation_model: Model = None,
    params_file: ParamsFile = None,
    params: Params = None,
    namespace: Namespace = "sign",
) -> None:
    """Check the libraries, models, ROS and the camera. Status 1 means that something is wrong."""
    from sign_turntaking.cli.doctor import diagnose

    raise typer.Exit(0 if diagnose(_settings(context), namespace) else 1)


def main() -> None:
    run_app(app)
