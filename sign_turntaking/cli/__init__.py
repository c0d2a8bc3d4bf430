"""The `sign-turntaking` command. Each command imports what it needs, so that `--help` is quick."""

from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from sign_translation.common.errors import InputError
from sign_translation.meanings import Meaning
from sign_turntaking.cli.options import (
    CAMERAS,
    MODELS,
    POLICY,
    Ask,
    FileNamespace,
    Fps,
    Inputs,
    Labels,
    Namespace,
    Options,
    Out,
    Range,
    Slots,
    Topics,
    cells,
    changes_from,
    question_from,
    settings_from,
    takes_parameters,
)
from sign_turntaking.cli.shell import new_app, run_app
from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.parameters import Parameters

app = new_app("Turn-taking and translation for a robot that converses with someone who signs.")


@app.command(epilog="Example: sign-turntaking run talk.mp4 --out out/talk --overlay")
@takes_parameters(*POLICY, *MODELS)
def run(
    inputs: Inputs,
    out: Out,
    overlay: Annotated[bool, Option(help="Also write overlay.mp4, with pictures.")] = False,
    show: Annotated[bool, Option(help="Show the overlay in a window; q ends.")] = False,
    topics: Topics = None,
    fps: Fps = None,
    ask: Ask = None,
    options: Options = None,
    slots: Slots = None,
    labels: Labels = None,
    limits: Range = None,
    namespace: FileNamespace = "sign",
    **given: Any,
) -> None:
    """Run the whole pipeline on a recording or a camera, without ROS."""
    from sign_turntaking.cli.offline import run_offline

    two = len(inputs) == 2 or len(topics or ()) == 2
    given["mode"] = given["mode"] or ("observer" if two else None)
    settings = settings_from(namespace, **given)
    question = question_from(ask, options, slots, labels, limits)
    run_offline(
        inputs, topics or [], settings, out, question=question, overlay=overlay, show=show, fps=fps
    )


@app.command(epilog="Example: sign-turntaking demo --out out/demo")
def demo(
    out: Annotated[Path | None, Option(help="By default a new folder in out/.")] = None,
    live: Annotated[bool, Option(help="Show a visit at the desk, on the ROS nodes.")] = False,
) -> None:
    """Play the bundled recording, or with --live a composed visit."""
    folders = (Path(f"out/demo-{number}" if number > 1 else "out/demo") for number in count(1))
    out = out or next(folder for folder in folders if not folder.exists())
    if live:
        from sign_turntaking.nodes.tools.demo import run_demo

        run_demo(out)
    else:
        from sign_turntaking.cli.offline import run_offline

        run_offline([str(DEMO_BAG)], [], Parameters(), out)


@app.command(epilog="Example: sign-turntaking robot --camera 0")
@takes_parameters("camera", *CAMERAS, *POLICY, *MODELS)
def robot(
    namespace: Namespace = "sign",
    use_sim_time: Annotated[bool, Option(help="Follow /clock.")] = False,
    hri: Annotated[bool, Option(help="Add the ROS4HRI bridge, and track faces.")] = False,
    screen: Annotated[bool, Option(help="Serve the visitor's screen.")] = False,
    **given: Any,
) -> None:
    """Run all nodes in one process, where there is no `ros2 launch`."""
    from sign_turntaking.nodes.tools.robot import run_robot

    settings = partial(settings_from, namespace, **given)
    run_robot(settings, namespace, use_sim_time=use_sim_time, hri=hri, screen=screen)


@app.command(epilog="Example: sign-turntaking play talk.mp4 --hold 3")
@takes_parameters(*CAMERAS)
def play(
    inputs: Inputs,
    namespace: Namespace = "sign",
    topics: Topics = None,
    fps: Fps = None,
    rate: Annotated[float, Option(min=0.01, max=100, help="Times real speed.")] = 1.0,
    hold: Annotated[float, Option(min=0, help="Seconds on the first and last frame.")] = 0.0,
    loop: Annotated[bool, Option(help="Start again at the end.")] = False,
    clock: Annotated[bool, Option(help="Keep the stamps, and publish /clock.")] = False,
    wait: Annotated[float, Option(min=0, help="Seconds to wait for the nodes.")] = 60.0,
    **given: Any,
) -> None:
    """Publish a video, camera or recording onto the nodes' topics."""
    from sign_turntaking.nodes.tools.player import Playback, run_player

    cameras = settings_from(namespace, **given)
    timing = (rate, hold, loop, clock, wait, fps)
    playback = Playback(inputs, topics or [], *timing, share_names=cameras.share_names)
    run_player(playback, cameras, namespace)


@app.command(epilog="Example: sign-turntaking record bags/monday")
def record(
    folder: Annotated[Path, Argument(help="A new folder for the bag.")],
    images: Annotated[bool, Option(help="Also keep the camera's pictures.")] = False,
    namespace: Namespace = "sign",
    seconds: Annotated[float | None, Option(min=0, help="Stop after so long.")] = None,
) -> None:
    """Record the running nodes' keypoints and outputs, until Ctrl-C."""
    from sign_turntaking.nodes.tools.recorder import run_recorder

    run_recorder(folder, namespace, images=images, seconds=seconds)


@app.command(epilog="Example: sign-turntaking evaluate bags/monday --reference m.eaf --out out/m")
@takes_parameters(*POLICY, *MODELS)
def evaluate(
    recording: Annotated[Path, Argument(help="A bag, video or .pose file, or a folder.")],
    out: Out,
    reference: Annotated[
        Path | None, Option(help="An ELAN file or a folder; by default NAME.eaf beside it.")
    ] = None,
    cut_off_rate: Annotated[
        float,
        Option(min=0, max=1, help="The share of turns that tuning may cut off or miss."),
    ] = 0.05,
    against: Annotated[
        list[str] | None,
        Option(help="Compare with a second replay: a parameter file, or name=value for each."),
    ] = None,
    video: Annotated[
        bool, Option(help="Put the pictures into the report: at most 100 MB of small video.")
    ] = False,
    topics: Topics = None,
    fps: Fps = None,
    ask: Ask = None,
    options: Options = None,
    slots: Slots = None,
    labels: Labels = None,
    limits: Range = None,
    namespace: FileNamespace = "sign",
    **given: Any,
) -> None:
    """Report on the dialogue, and with ELAN references on the turns and words; tune the policy."""
    from sign_turntaking.cli.evaluate import run_evaluation

    settings = settings_from(namespace, **given)
    question = question_from(ask, options, slots, labels, limits)
    other = changes_from(against, namespace) if against else None
    run_evaluation(
        recording,
        reference,
        topics or [],
        settings,
        cut_off_rate,
        out,
        question,
        fps,
        other,
        video=video,
    )


@app.command(
    epilog="Example: sign-turntaking teach kitchen one.mp4 two.mp4 three.mp4\n\n"
    "Example: sign-turntaking teach dictionary/\n\n"
    "Example: sign-turntaking teach bags/monday --reference monday.eaf"
)
@takes_parameters("translation_model")
def teach(
    word: Annotated[
        str | None,
        Argument(help="What the robot should report; a folder of clips; or a corrected recording."),
    ] = None,
    clips: Annotated[
        list[str] | None, Argument(help="Videos, bags or .pose files; best three or more.")
    ] = None,
    reference: Annotated[
        Path | None, Option(help="The recording's ELAN file; by default NAME.eaf beside it.")
    ] = None,
    tiers: Annotated[
        list[str] | None, Option("--tier", help="Learn from this tier, a sign a span.")
    ] = None,
    topics: Topics = None,
    fps: Fps = None,
    camera: Annotated[str | None, Option(help="Film the examples with this camera.")] = None,
    takes: Annotated[int, Option(min=1, max=20, help="How many to film.")] = 3,
    means: Annotated[
        Meaning | None, Option(case_sensitive=False, help="What the word does; no negates.")
    ] = None,
    replace: Annotated[bool, Option(help="Teach a word anew.")] = False,
    remove: Annotated[bool, Option("--remove", help="Forget the word.")] = False,
    listing: Annotated[bool, Option("--list", help="List the taught signs.")] = False,
    namespace: FileNamespace = "sign",
    **given: Any,
) -> None:
    """Add signs from examples, a folder or a corrected ELAN file. Running nodes pick them up."""
    from sign_turntaking.cli import teaching

    settings = settings_from(namespace, **given)
    names = [*(clips or ()), *filter(None, [camera])]
    corrected = teaching.corrected_recording([word, *names] if word else [], reference)
    if means and (corrected or remove or listing):
        raise InputError("--means goes only with a WORD that is taught, or is being taught")
    if corrected and not (camera or remove or listing):
        teaching.teach_corrections(
            *corrected, tiers or [], topics or [], settings, replace=replace, fps=fps
        )
    elif reference or tiers or topics:
        raise InputError("--reference, --tier and --topic go only with a RECORDING to learn from")
    elif listing and not (word or remove):
        teaching.list_signs(settings)
    elif word and remove and not (names or listing):
        teaching.store_of(settings).remove(word)
        print(f"Removed {word!r}.")
    elif word and names and not (remove or listing):
        teaching.teach(word, names, settings, takes=takes, replace=replace, meaning=means, fps=fps)
    elif word and means:
        teaching.set_meaning(word, means, teaching.store_of(settings))
    elif word and teaching.is_dictionary(word) and not (remove or listing):
        from sign_turntaking.cli.dictionary import DictionaryLesson

        DictionaryLesson(Path(word), settings, replace=replace, fps=fps).teach()
    else:
        raise InputError(
            "give WORD with clips or --camera, or a FOLDER of clips, "
            "or RECORDING with --reference FILE.eaf, or --remove WORD, or --list"
        )


@app.command(epilog="Example: sign-turntaking words nurse appointment")
@takes_parameters("vocabulary", "translation_model")
def words(
    terms: Annotated[list[str] | None, Argument(help="Words, or parts of words.")] = None,
    menu: Annotated[str | None, Option(help="Name the look-alikes of these, as a,b,c.")] = None,
    namespace: FileNamespace = "sign",
    **given: Any,
) -> None:
    """List or search what a model knows, or check a menu.

    Status 1 means that a word was not found, or that an option looks like another or a negation.
    """
    from sign_turntaking.teaching.word_list import list_words

    settings = settings_from(namespace, **given)
    if menu is None:
        raise Exit(0 if list_words(terms or [], settings) else 1)
    if terms:
        raise InputError(f"{terms[0]!r:.60}: give the menu's options with commas, as --menu a,b,c")
    from sign_turntaking.teaching.menu_check import check_menu

    raise Exit(0 if check_menu(cells(menu), settings) else 1)


@app.command(epilog="Example: sign-turntaking doctor --image-topic /camera/image_raw")
@takes_parameters(*CAMERAS, *MODELS)
def doctor(namespace: Namespace = "sign", **given: Any) -> None:
    """Check the libraries, models, ROS and the camera. Status 1 means that something is wrong."""
    from sign_turntaking.cli.doctor import diagnose

    raise Exit(0 if diagnose(settings_from(namespace, **given), namespace) else 1)


def main() -> None:
    run_app(app)
