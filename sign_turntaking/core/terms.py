"""Which models the settings load, and on what terms they may be used."""

from pathlib import Path
from typing import Any

from sign_translation.common.cards import read_card_values
from sign_turntaking.core.bundled import NO_MODEL, find_model, spelling_model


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
