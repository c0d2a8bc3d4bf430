"""The card of a model that is about to be trained. Its vocabularies come from training clips."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sign_translation.card import Decoding, TranslationCard
from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_translation.network.transformer import UNKNOWN_WORD
from sign_translation.sentences.gloss_model import Count, count_ngrams
from training.translation import pictures
from training.translation.config import TranslationConfig
from training.translation.data import wlasl
from training.translation.data.clip import Clip
from training.translation.data.homonym_lists import read_homonyms
from training.translation.examples import Example


def new_card(
    config: TranslationConfig, training: Sequence[Example], command: str
) -> TranslationCard:
    clips = list({example.clip: None for example in training if not example.clip.foreign})
    values: dict[str, Any] = config.card.model_dump() | {"command": command}
    values |= config.model_dump(include={"architecture", "features", "language", "members"})
    values |= _glosses(config, clips) | _words(config, clips)
    if written := sum(clip.model_written for clip in clips):
        values["training_data"] += f" A language model wrote or completed {written} sentences."
    if config.features.kind in ("pictures", "vectors"):
        values["vector_size"] = training[0].vectors.shape[-1]
    if config.features.kind == "pictures":
        values["backbone"] = pictures.backbone(config.features.backbone, "cpu").config
    one_by_one = all(len(clip.glosses) == 1 for clip in clips) and not values["words"]
    if config.features.kind == "keypoints" and one_by_one:
        values["sign_frames"] = config.sign_frames
        foreign = {example.clip.glosses[0] for example in training if example.clip.foreign}
        values["distractors"] = sorted(foreign.union(values["distractors"]))
    if config.homonyms:
        values["homonyms"] = {form: sorted(s) for form, s in read_homonyms(config.homonyms).items()}
    return TranslationCard.parse(values, config.corpus.folder)


def _glosses(config: TranslationConfig, clips: Sequence[Clip]) -> dict[str, Any]:
    settings = config.vocabulary
    glosses = {gloss for clip in clips for gloss in clip.glosses}
    extras = {sign.upper() for sign in settings.extra_signs}
    spellings = {word.upper(): word for word in settings.spellings}
    for sign in (extras | set(spellings)) - glosses:
        known = sorted(gloss.lower() for gloss in glosses)
        raise InputError(f"vocabulary: {unknown('sign', sign.lower(), known)[:200]}")
    subset = wlasl.subset(config.corpus.folder, settings.subset) if settings.subset else glosses
    vocabulary = sorted(glosses & (subset | extras))
    values = {"vocabulary": vocabulary, "distractors": sorted(glosses - subset - extras)}
    return values | {"spellings": spellings, "gloss_ngrams": ngrams_of(config, vocabulary, clips)}


def ngrams_of(
    config: TranslationConfig, vocabulary: Sequence[str], clips: Sequence[Clip]
) -> tuple[Count, ...]:
    order, indexes = config.search.ngram_order, {gloss: i for i, gloss in enumerate(vocabulary)}
    lines = ([indexes[gloss] for gloss in clip.glosses if gloss in indexes] for clip in clips)
    return count_ngrams(filter(None, lines), order) if order else ()


def _words(config: TranslationConfig, clips: Sequence[Clip]) -> dict[str, Any]:
    if not config.architecture.decoder_layers:
        return {"words": ()}
    counts = Counter(word for clip in clips for word in clip.words if word != UNKNOWN_WORD)
    words = sorted(word for word in counts if counts[word] >= config.vocabulary.min_word_count)
    if not words:
        raise InputError(f"{config.corpus.folder}: has no text; set architecture.decoder_layers: 0")
    longest = max(len(clip.words) for clip in clips)
    return {"words": (UNKNOWN_WORD, *words), "decoding": Decoding(max_words=min(longest + 1, 1000))}
