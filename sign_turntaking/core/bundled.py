"""Finding models, bundled or not, and the demo recording."""

from pathlib import Path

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
