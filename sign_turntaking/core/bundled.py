"""Finding models, bundled or not, the terms on which they may be used, and the demo recording."""

from pathlib import Path
from typing import Any

from sign_translation.common.cards import read_card_values
from sign_translation.common.errors import InputError

MODELS = Path(__file__).parents[1] / "models"
NO_MODEL = "none"  # as the turn_model
DEMO_BAG = Path(__file__).parents[1] / "demo"


def find_model(name: str) -> Path:
    """The folder that `name` means: a bundled model, or else a path."""
    bundled = sorted(card.parent.name for card in MODELS.glob("*/model.json"))
    if name in bundled:
        return MODELS / name
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise InputError(f"{name}: neither a folder nor a bundled model ({', '.join(bundled)})")
    return folder


def spelling_model(name: str, language: str) -> str:
    """What the parameter of that name means beside a translation model of that language."""
    if name != "auto":
        return name
    return "dgs_letters" if language.partition("-")[0] == "de" else "asl_letters"


def chosen_models(settings: Any) -> dict[str, str]:
    """Each model's name by its parameter, for the settings of any stage that runs one."""
    names = {}
    if getattr(settings, "turn_model", NO_MODEL) != NO_MODEL:
        names["turn_model"] = settings.turn_model
    if hasattr(settings, "spelling_model"):
        names["translation_model"] = settings.translation_model
        language = read_card_values(find_model(settings.translation_model))["language"]
        names["spelling_model"] = spelling_model(settings.spelling_model, language)
    return names


def terms(settings: Any) -> list[str]:
    """A line for each model."""
    return [
        f"{parameter} {name} {_terms_of(find_model(name))}"
        for parameter, name in chosen_models(settings).items()
    ]


def _terms_of(folder: Path) -> str:
    card = read_card_values(folder)
    use = "open" if card.get("commercial_use") else "restricted"
    return f"({use}): {card['licence']}"
