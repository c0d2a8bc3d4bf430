"""The options that several commands share, and the settings and the question that they give."""

import csv
import re
from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_turntaking.formats.parameter_files import gather
from sign_turntaking.parameters import Parameters

if TYPE_CHECKING:
    from sign_turntaking.core.events import Question

Inputs = Annotated[
    list[str], Argument(help="A video, camera number, rosbag or .pose file; or two of a kind.")
]
Out = Annotated[Path, Option(help="A folder for the results.")]
Topics = Annotated[
    list[str] | None, Option("--topic", help="Which topic of a bag; twice for two cameras.")
]
Fps = Annotated[float | None, Option(help="The frame rate, if a file states a wrong one.")]
Ask = Annotated[
    str | None,
    Option(help="A question for every turn: choice, slots, yes_no, spelling, number, anything."),
]
Options = Annotated[str | None, Option(help="The answers to choose from, as a,b,c.")]
Slots = Annotated[
    list[str] | None, Option("--slot", help="A named menu, as day=today,tomorrow; once for each.")
]
Labels = Annotated[
    list[str] | None, Option("--label", help="As option=text; such an option needs no sign.")
]
Range = Annotated[str | None, Option("--range", help="The numbers that answer, as 1-12.")]
Namespace = Annotated[str, Option(help="The nodes' namespace.")]
FileNamespace = Annotated[str, Option(help="Whose sections of the parameter file count.")]

CAMERAS = ("image_topic", "second_image_topic", "compressed")
POLICY = ("mode", "preset", "policy")
MODELS = ("turn_model", "translation_model")

_Model = Annotated[str | None, Option(help="A bundled model's name, or a model folder.")]
_PARAMETER_OPTIONS = {
    "camera": Annotated[str | None, Option(help="A device or video to read.")],
    "image_topic": Annotated[str | None, Option(help="The camera's topic (/camera/image_raw).")],
    "second_image_topic": Annotated[str | None, Option(help="A second camera's topic.")],
    "compressed": Annotated[bool | None, Option(help="Use JPEG on <topic>/compressed.")],
    "mode": Annotated[str | None, Option(help="robot, or observer (the default for two inputs).")],
    "preset": Annotated[str | None, Option(help="patient, balanced (the default) or quick.")],
    "policy": Annotated[str | None, Option(help="projection (the default) or timer.")],
    "turn_model": _Model,
    "translation_model": _Model,
    "vocabulary": Annotated[str | None, Option(help="What may be named unasked.")],
    "params_file": Annotated[Path | None, Option(help="A ROS parameter file.")],
    "params": Annotated[
        list[str] | None, Option("--param", "-p", help="Any parameter, as name=value.")
    ],
}


def takes_parameters(*names: str) -> Callable[[Any], Any]:
    """Gives a command `--params-file`, `-p` and an option for each name, as its `**given`."""

    def decorate(command: Any) -> Any:
        *own, _given = signature(command).parameters.values()
        for name in (*names, "params_file", "params"):
            option = _PARAMETER_OPTIONS[name]
            own.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option))
        command.__signature__ = signature(command).replace(parameters=own)
        return command

    return decorate


def settings_from(namespace: str, **given: Any) -> Parameters:
    """Of a command's parameter file, its `-p` pairs, and its options that name a parameter."""
    file, pairs = given.pop("params_file"), given.pop("params") or ()
    return gather(file, pairs, namespace=namespace, **given)


def changes_from(texts: list[str], namespace: str) -> Parameters:
    """Each text is a pair of name and value, or else the one parameter file."""
    files = [Path(text) for text in texts if "=" not in text or Path(text).is_file()]
    if len(files) > 1:
        raise InputError(f"--against: {files[0]} and {files[1]}: give one file, or name=value")
    pairs = [text for text in texts if Path(text) not in files]
    return gather(next(iter(files), None), pairs, namespace=namespace)


def question_from(
    kind: str | None,
    options: str | None,
    slots: list[str] | None = None,
    labels: list[str] | None = None,
    limits: str | None = None,
) -> "Question | None":
    """For every turn. Options alone make a choice, and a range alone a number."""
    from sign_turntaking.core.events import Label, Question, QuestionKind, SlotMenu  # loads NumPy

    if all(each is None for each in (kind, options, limits)) and not (slots or labels):
        return None
    kinds = {each.name.lower(): each for each in QuestionKind}
    implied = "choice" if limits is None else "number"
    name = implied if kind is None else kind.lower().replace("-", "_")
    if name not in kinds:
        raise InputError(f"--ask: {unknown('kind', name, list(kinds))}")
    menus = (_pair("--slot", each, "day=today,tomorrow") for each in slots or ())
    texts = (_pair("--label", each, "pharmacy=Apotheke") for each in labels or ())
    return Question(
        QuestionKind.SLOTS if slots and name == "choice" else kinds[name],
        cells(options or ""),
        slots=tuple(SlotMenu(slot, cells(own)) for slot, own in menus),
        labels=tuple(Label(option, text) for option, text in texts),
        range=() if limits is None else _range(limits),
    )


def cells(text: str) -> tuple[str, ...]:
    """One with a comma is put in quotation marks."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return tuple(filter(None, (cell.strip() for row in rows for cell in row)))


def _pair(option: str, text: str, example: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{option}: {text!r:.60} has no '='; write it as {example}")
    return name.strip(), value.strip()


def _range(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\s*(\d{1,18})\s*(?:-|\u2013|\.\.)\s*(\d{1,18})\s*", text):
        return int(found[1]), int(found[2])
    raise InputError(f"--range: {text!r:.60} is not two whole numbers, as in 1-12")
