"""What the card of any model that is about to be trained takes from its config and its clips."""

from collections.abc import Sequence
from typing import Any

from sign_translation.common.cards import version_1_words
from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_translation.homonyms import key
from sign_translation.meanings import Meaning, Meanings
from training.translation.config import TranslationConfig
from training.translation.data import wlasl
from training.translation.data.clip import Clip
from training.translation.data.homonym_lists import read_homonyms
from training.translation.examples import Example


def own_clips(training: Sequence[Example]) -> list[Clip]:
    """Each clip once, without the foreign signs."""
    return list(dict.fromkeys(each.clip for each in training if not each.clip.foreign))


def shared_values(config: TranslationConfig, clips: Sequence[Clip], command: str) -> dict[str, Any]:
    """The fields of `TranslationCard`."""
    values: dict[str, Any] = config.card.model_dump() | {"command": command}
    values |= config.model_dump(include={"architecture", "features", "language"})
    values |= _glosses(config, clips) | _meanings(config, clips)
    if written := sum(clip.model_written for clip in clips):
        values["training_data"] += f" A language model wrote or completed {written} sentences."
    if config.homonyms:
        homonyms = read_homonyms(config.homonyms)
        values["homonyms"] = {form: sorted(senses) for form, senses in homonyms.items()}
    return values


def _meanings(config: TranslationConfig, clips: Sequence[Clip]) -> dict[str, Any]:
    if config.meanings is None:
        return version_1_words()
    known = sorted({key(word) for clip in clips for word in (*clip.glosses, *clip.words)})
    stated: dict[str, Meaning] = {}
    for meaning, words in config.meanings.items():
        for word in map(key, words):
            if word not in known:
                raise InputError(f"meanings: {unknown('gloss or word', word, known)[:200]}")
            if stated.setdefault(word, meaning) != meaning:
                raise InputError(f"meanings: {word!r} has two; give it one, as no also negates")
    return Meanings().with_stated(stated).model_dump()


def _glosses(config: TranslationConfig, clips: Sequence[Clip]) -> dict[str, Any]:
    settings = config.vocabulary
    glosses = {gloss for clip in clips for gloss in clip.glosses}
    extras = {sign.upper() for sign in settings.extra_signs}
    spellings = {word.upper(): word for word in settings.spellings}
    for sign in (extras | set(spellings)) - glosses:
        known = sorted(gloss.lower() for gloss in glosses)
        raise InputError(f"vocabulary: {unknown('sign', sign.lower(), known)[:200]}")
    subset = wlasl.subset(config.corpus.folder, settings.subset) if settings.subset else glosses
    reported = glosses & (subset | extras)
    return {
        "vocabulary": sorted(reported),
        "distractors": sorted(glosses - reported),
        "spellings": spellings,
    }
