"""What produced a result, and the settings with which a replay produces it again."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from sign_translation.common.cards import model_hash
from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import TaughtSigns
from sign_turntaking.core.bundled import NO_MODEL, chosen_models, find_model
from sign_turntaking.parameters import Parameters, PipelineSettings, PolicySettings
from sign_turntaking.recordings.bag_writer import read_about

# These describe the machine that recorded, or what it was allowed to share.
_NOT_REPLAYED = {"device", "threads", "precision", "share_names"}


def provenance(settings: PipelineSettings) -> dict[str, Any]:
    """What is stored with every result: the parameters, and the SHA-256 of each model and sign."""
    names = chosen_models(settings)
    store = TaughtSigns.named(settings.taught_signs)
    files = store.files() if store else []
    taught = [file for file in files if os.access(file, os.R_OK) and file.is_file()]
    return {
        "taught_signs": {
            file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in taught
        },
        "parameters": settings.model_dump() | vars(settings.timing),
        "models": {role: model_hash(find_model(name)) for role, name in names.items()},
    }


def start_from_recorded(given: PipelineSettings, recordings: Iterable[Path]) -> Parameters:
    """The settings that the bags were recorded with, under those set in `given`. It prints them."""
    own = given.model_dump(exclude_unset=True)
    bags = {path: about for path in recordings if "parameters" in (about := read_about(path))}
    if not bags:
        return Parameters(**own)
    first, *others = bags
    taken = _recorded_values(first, bags[first], own)
    for other in others:
        values = _recorded_values(other, bags[other], own)
        if names := sorted({name for name, _ in taken.items() ^ values.items()}):
            raise InputError(
                f"{first} and {other} were recorded with different values of {', '.join(names)}; "
                "evaluate them apart, or choose for both with --preset or -p name=value"
            )
    settings = Parameters(**taken | own)
    if taken:
        listed = ", ".join(f"{name}={value!r}" for name, value in taken.items())
        print(f"Using the settings that {first} was recorded with: {listed}")
    if changed := _changed_files(bags[first], settings, own):
        print(f"These have changed since it was recorded: {', '.join(changed)}")
    for path, about in bags.items():
        for change in about.get("changes", ()):
            print(f"In {path}, {describe_change(change)}. A replay keeps the earlier value.")
    return settings


def describe_change(change: dict[str, Any]) -> str:
    """One that `record` has noticed in a parameter, a model or a taught sign."""
    name, value = change["name"], change["value"]
    what = f"{name} became {value!r}" if change["part"] == "parameters" else f"{name} changed"
    return f"{what} after {timedelta(seconds=change['after_s'])}"


def _recorded_values(bag: Path, about: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Those that are not the defaults, and that `own` does not overrule."""
    names = PipelineSettings.model_fields.keys() - _NOT_REPLAYED
    stored = {name: value for name, value in about["parameters"].items() if name in names}
    recorded = PipelineSettings.parse(stored, f"{bag}: its recorded parameters")
    values = recorded.model_dump(exclude_defaults=True, exclude=set(own))
    # A bag spells out its preset's timings, which must not outlast another preset or policy.
    implied = PolicySettings(preset=recorded.preset, policy=recorded.policy).timing
    for name, value in asdict(implied).items():
        if "preset" in own or values.get(name) == value:
            values.pop(name, None)
    folder = values.get("taught_signs")
    if folder and not os.access(Path(folder).expanduser(), os.R_OK):
        del values["taught_signs"]  # it is another machine's, whose signs may have been copied
    for name, value in values.items():
        if name.endswith("_model") and value != NO_MODEL:
            try:
                find_model(value)
            except InputError as error:
                advice = f"say with -p {name}=... where it is, or what to use instead"
                raise InputError(f"{bag}: was recorded with {error}; {advice}") from None
    return values


def _changed_files(
    about: dict[str, Any], settings: PipelineSettings, own: dict[str, Any]
) -> list[str]:
    """The parameters whose models or signs are no longer those of the recording."""
    now = provenance(settings)
    before = about.get("models", {}) | {"taught_signs": about.get("taught_signs")}
    hashes = now["models"] | {"taught_signs": now["taught_signs"]}
    return [
        name
        for name, digest in hashes.items()
        if name not in own and before.get(name) not in (None, digest)
    ]
