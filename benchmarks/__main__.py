"""`python -m benchmarks [NAME...]`."""

import json
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Annotated, Any

import typer

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_turntaking.cli.shell import new_app, run_app
from sign_turntaking.core.process_pool import use_one_thread

# Each group's measures, as module.function. A measure can also be named alone.
GROUPS = {
    "speed": [
        "tracking.measure",
        "words.measure",
        "streaming.measure",
        "graph.start_up",
        "graph.one_signer",
        "graph.two_signers",
        "graph.translation",
        "graph.standing",
        "graph.nobody",
        "graph.reliable_720p",
        "graph.best_effort_720p",
    ],
    "start": ["start.run", "start.words", "start.teach", "start.python"],
    "signs": [
        "signs.top_100",
        "signs.from_video",
        "signs.sequences",
        "signs.foreign",
        "signs.foreign_videos",
        "signs.teaching",
        "signs.teaching_open",
        "signs.teaching_german",
        "signs.many_taught",
    ],
    "questions": [
        "questions.menus",
        "questions.everyday",
        "questions.one_clip",
        "questions.top_1",
        "questions.company",
        "questions.vocabularies",
        "questions.turns",
        "recorded_questions.intel",
        "recorded_questions.conversation",
        "recorded_questions.how2sign",
        "recorded_questions.popsign",
    ],
    "commands": ["commands.taken", "commands.answers", "commands.words", "commands.numbers"],
    "phrases": ["phrases.menus", "phrases.slots", "phrases.delay", "phrases.phoenix"],
    "phrase_ends": ["phrase_ends.delay", "phrase_ends.pauses", "phrase_ends.held"],
    "head": ["head.libras", "head.krsl", "head.videos", "head.nobody_answers", "head.false_doubts"],
    "gaze": ["gaze.mutual_gaze", "gaze.signers", "gaze.pauses"],
    "spelling": [
        "spelling.words",
        "spelling.composed_words",
        "spelling.dictionary",
        "spelling.unasked",
        "spelling.signs",
        "spelling.real_numbers",
        "spelling.numbers",
        "spelling.brief_numbers",
    ],
    "signing": ["signing.signs", "signing.letters", "signing.speed"],
    "visits": ["identity.intel", "identity.wlasl"],
    "goals": ["goals.measure"],
    "screen": ["screen.measure"],
    "senses": ["mouthing.measure", "leak.measure"],
    "memory": ["graph.footprint", "graph.memory", "length.measure"],
    "day": ["day.one_hour", "day.ten_hours"],
    "training": ["training_step.measure"],
    "decisions": [
        "conversation.turn_ends",
        "conversation.claims",
        "decisions.delay",
        "decisions.cut_offs",
        "decisions.give_way",
        "decisions.resuming",
        "decisions.not_signing",
        "decisions.robustness",
        "talk.repairs",
    ],
    "projection": ["projection.measure"],
    "conditions": ["conditions.measure", "framing.advice"],
}
MEASURES = [measure for group in GROUPS.values() for measure in group]

app = new_app("Measure the product on the real recordings in SIGN_DATA.")


def _measure(name: str) -> Any:
    use_one_thread()
    module, function = name.split(".")
    return getattr(import_module(f"benchmarks.{module}"), function)()


@app.command(epilog="Example: python -m benchmarks speed")
def main(
    names: Annotated[
        list[str] | None, typer.Argument(help="A group, such as speed or signs, or a measure.")
    ] = None,
) -> None:
    """Print each measure's figures as JSON."""
    chosen = [measure for name in names or GROUPS for measure in GROUPS.get(name, [name])]
    for name in set(chosen) - set(MEASURES):
        raise InputError(unknown("benchmark", name, [*GROUPS, *MEASURES]))
    for name in chosen:
        if name.startswith(("graph.", "screen.", "goals.")):  # DDS reads its profile only once
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                result = pool.submit(import_module("benchmarks.__main__")._measure, name).result()
        else:
            result = _measure(name)
        rounded = json.loads(json.dumps(result), parse_float=lambda text: round(float(text), 4))
        print(json.dumps({name: rounded}), flush=True)


if __name__ == "__main__":
    run_app(app)
