"""Finding models, bundled or not, and the demo recording."""

import hashlib
from pathlib import Path
from typing import Any

from sign_translation.cards import model_hash
from sign_translation.errors import InputError
from sign_translation.taught import TaughtSigns
from sign_turntaking.parameters import PipelineSettings

MODELS = Path(__file__).parent / "models"
DEMO_BAG = Path(__file__).parent / "demo"


def find_model(name: str) -> Path:
    """The folder that `name` means: a bundled model, or else a path."""
    bundled = sorted(card.parent.name for card in MODELS.glob("*/model.json"))
    if name in bundled:
        return MODELS / name
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise InputError(f"{name}: neither a folder nor a bundled model ({', '.join(bundled)})")
    return folder


def provenance(settings: PipelineSettings) -> dict[str, Any]:
    """What is stored with every result: the parameters, and the SHA-256 of each model and sign."""
    names = {"turn_model": settings.turn_model, "translation_model": settings.translation_model}
    taught = (
        TaughtSigns(Path(settings.taught_signs).expanduser()).files()
        if settings.taught_signs
        else []
    )
    return {
        "taught_signs": {
            file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in taught
        },
        "parameters": settings.model_dump() | vars(settings.timing),
        "models": {role: model_hash(find_model(name)) for role, name in names.items()},
    }
