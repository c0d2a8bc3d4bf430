"""A model's lexicon, from the config that it was trained with."""

import json
from pathlib import Path

from sign_translation.common.cards import read_card
from sign_translation.common.errors import InputError
from sign_translation.kinds import load_camera_reader
from sign_translation.signs.reader import SignReader
from sign_translation.spelling.card import SpellingCard
from sign_turntaking.signing.lexicon import write_lexicon
from training.common.config import ExperimentConfig
from training.lexicon.casting import LEAST_SIGNERS
from training.lexicon.letters import letter_forms
from training.lexicon.signs import checked_signs
from training.lexicon.takes import takes_of
from training.spelling.config import SpellingConfig
from training.translation.config import TranslationConfig
from training.translation.loading import Data


def make_lexicon(config: ExperimentConfig, model: Path, sign_language: str) -> str:
    """Writes it into the model's folder, and says what it holds."""
    about = {
        "sign_language": sign_language,
        "training_data": config.card.training_data,
        "licence": config.card.licence,
    }
    if isinstance(config, SpellingConfig):
        forms = letter_forms(config, read_card(model, SpellingCard))
        return f"{len(forms)} symbols are in {write_lexicon(model, forms, about)}"
    if isinstance(config, TranslationConfig):
        return _of_signs(config, model, about)
    raise InputError("a lexicon needs a config with task: translation or task: spelling")


def _of_signs(config: TranslationConfig, model: Path, about: dict[str, str]) -> str:
    recogniser = load_camera_reader(model)
    if not isinstance(recogniser, SignReader) or not recogniser.card.vocabulary:
        raise InputError(f"{model}: only a recogniser with signs of its own can have a lexicon")
    data = Data.read(config, None)
    if (
        len({clip.signer for clip in data.clips["train"] if not clip.foreign} - {""})
        < LEAST_SIGNERS
    ):
        raise InputError(
            f"{config.corpus.folder}: names fewer than {LEAST_SIGNERS} training signers, and a "
            "form must not be one person's; teach the signs instead"
        )
    takes = takes_of([*data.examples("train"), *data.examples("val")])
    training, validation = ([t for t in takes if t.split == each] for each in ("train", "val"))
    signs = checked_signs(recogniser, training, validation)
    if not signs:
        raise InputError(f"{config.corpus.folder}: no sign has a form that other signers confirm")
    made = {word: [sign.signers, sign.tries] for word, sign in signs.items()}
    forms = {word: sign.form for word, sign in signs.items()}
    path = write_lexicon(model, forms, about | {"signers_and_tries": json.dumps(made)})
    core = [recogniser.card.spelling(gloss) for gloss in recogniser.card.vocabulary]
    missing = [word for word in core if word not in signs]
    return (
        f"{len(signs)} signs are in {path}, with {len(core) - len(missing)} of the core's "
        f"{len(core)}. It lacks: {', '.join(missing) or 'none'}"
    )
