"""Finding models, bundled or not, and the demo recording."""

from pathlib import Path

from sign_translation.common.errors import InputError

MODELS = Path(__file__).parents[1] / "models"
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
