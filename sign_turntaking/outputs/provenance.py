"""What produced a result, so that it can be produced again."""

import hashlib
import os
from typing import Any

from sign_translation.common.cards import model_hash
from sign_translation.signs.taught_signs import TaughtSigns
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.terms import chosen_models
from sign_turntaking.parameters import PipelineSettings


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
