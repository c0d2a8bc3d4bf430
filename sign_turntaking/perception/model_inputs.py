"""What the chosen models need of the pose stage, read from their cards without loading them."""

from dataclasses import dataclass
from typing import Any

from sign_translation.common.cards import read_card_values
from sign_translation.inputs.crops import PictureSpec
from sign_turntaking.core.bundled import NO_MODEL, find_model
from sign_turntaking.parameters import PoseSettings


@dataclass(frozen=True)
class ModelInputs:
    face: bool
    crops: PictureSpec | None


def model_inputs(settings: PoseSettings) -> ModelInputs:
    projects = settings.turn_model != NO_MODEL
    projection = _features(settings.turn_model, "projection") if projects else {}
    translation = _features(settings.translation_model, "translation")
    reads_face = any(part in projection.get("modalities", ()) for part in ("eyes", "mouth"))
    if translation.get("kind") == "pictures":
        return ModelInputs(reads_face, PictureSpec.parse(translation, settings.translation_model))
    return ModelInputs(reads_face or bool(translation.get("mouth")), None)


def _features(model: str, kind: str) -> dict[str, Any]:
    features = read_card_values(find_model(model), kind).get("features")
    return features if isinstance(features, dict) else {}
