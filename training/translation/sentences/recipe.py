"""How a sentence model is trained and scored."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch.utils.data import DataLoader, RandomSampler

from sign_translation.common.errors import InputError
from sign_translation.inputs.features import KeypointSpec
from sign_translation.network.architecture import UNKNOWN_WORD
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import Reading
from sign_translation.sentences.card import SentenceCard, SentenceDecoding
from sign_translation.sentences.gloss_model import Count, count_ngrams
from training.translation import pictures
from training.translation.config import TranslationConfig
from training.translation.data.clip import Clip
from training.translation.examples import Example
from training.translation.new_card import own_clips, shared_values
from training.translation.scoring import Evaluation, gloss_line, output_of
from training.translation.sentences.batches import AugmentingBatcher, PlainBatcher, SimilarLengths
from training.translation.sentences.calibration import calibrated
from training.translation.sentences.module import SentenceModule, word_loss
from training.translation.sentences.scoring import readings_of, scores_of
from training.translation.transfer import Thaw

_LENGTH_MARGIN = 1.5  # over the longest training clip, for a slower signer
_HELD_FRAMES = 60  # on a robot, an utterance also has the rise before it and a hold after it
_MIN_SHARED_SENTENCES = 3  # in fewer, a gloss and a word may well meet by chance


class SentenceRecipe:
    """`Recipe` describes the methods."""

    def suits(self, config: TranslationConfig, clips: Sequence[Clip]) -> bool:
        return True

    def new_card(
        self, config: TranslationConfig, training: Sequence[Example], command: str
    ) -> SentenceCard:
        if config.members > 1:
            cause = "only a recogniser of single signs can have several members"
            raise InputError(f"{config.corpus.folder}: {cause}")
        clips = own_clips(training)
        values = shared_values(config, clips, command) | _words(config, clips)
        values["gloss_ngrams"] = _ngrams(config, values["vocabulary"], clips)
        values["decoding"] = _limits(config, training)
        if values["words"] and config.features.kind != "glosses":
            values["gloss_words"] = _gloss_words(clips, values["vocabulary"], values["words"])
        if config.features.kind in ("pictures", "vectors"):
            values["vector_size"] = training[0].vectors.shape[-1]
        if config.features.kind == "pictures":
            values["backbone"] = pictures.backbone(config.features.backbone, "cpu").config
        return SentenceCard.parse(values, config.corpus.folder)

    def loader(
        self,
        config: TranslationConfig,
        card: SentenceCard,
        examples: Sequence[Example],
        *,
        training: bool,
    ) -> DataLoader[Any]:
        usable = [each for each in examples if each.usable and not each.clip.foreign]
        ordered: Any = sorted(usable, key=lambda each: (len(each.clip.words), each.length))
        size, workers = config.trainer.batch_size, config.trainer.workers
        if not training:
            return DataLoader(ordered, size, collate_fn=PlainBatcher(card), num_workers=workers)
        batches = SimilarLengths(RandomSampler(ordered), size, drop_last=False)
        batcher = AugmentingBatcher(card, config.augmentation, ordered)
        return DataLoader(ordered, batch_sampler=batches, collate_fn=batcher, num_workers=workers)

    def module(
        self,
        config: TranslationConfig,
        card: SentenceCard,
        network: TranslationNetwork,
        validation: Sequence[Example],
        thaw: Thaw | None = None,
    ) -> SentenceModule:
        return SentenceModule(config.optimiser, card, network, validation, thaw)

    def calibrate(
        self,
        config: TranslationConfig,
        card: SentenceCard,
        network: TranslationNetwork,
        examples: Sequence[Example],
    ) -> SentenceCard:
        return calibrated(config.search, card, network, examples)

    def evaluate(
        self,
        config: TranslationConfig,
        card: SentenceCard,
        network: TranslationNetwork,
        examples: Sequence[Example],
    ) -> Evaluation:
        readings = readings_of(card, network, examples)
        scores = scores_of(card, examples, readings)
        if card.words:
            batches = self.loader(config, card, examples, training=False)
            scores["perplexity"] = round(_perplexity(network, batches), 2)
        outputs = [
            _output(card, example.clip, reading)
            for example, reading in zip(examples, readings, strict=True)
        ]
        return Evaluation(scores, outputs)

    def finish(
        self,
        config: TranslationConfig,
        card: SentenceCard,
        network: TranslationNetwork,
        training: Sequence[Example],
        test: Sequence[Clip],
    ) -> SentenceCard:
        if config.features.kind == "pictures":
            network.backbone = pictures.backbone(config.features.backbone, "cpu")
        ngrams = _ngrams(config, card.vocabulary, own_clips(training))
        return card.model_copy(update={"gloss_ngrams": ngrams})


def _output(card: SentenceCard, clip: Clip, reading: Reading) -> dict[str, Any]:
    output = output_of(clip, reading, text=bool(card.words)) | {"understood": reading.understood}
    if card.words and card.reads_glosses:
        output["meant_glosses"] = gloss_line(clip.glosses)
        output["said_glosses"] = gloss_line(reading.glosses)
    return output


@torch.inference_mode()
def _perplexity(network: TranslationNetwork, batches: DataLoader[Any]) -> float:
    loss = words = 0.0
    for batch in batches:
        batch = batch.to(network.norm.weight.device)
        loss += float(word_loss(network, network.encode(batch.features, batch.lengths), batch))
        words += int((batch.words >= 0).sum())
    return math.exp(loss / words)


def _ngrams(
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
    return {"words": (UNKNOWN_WORD, *words)}


def _limits(config: TranslationConfig, training: Sequence[Example]) -> dict[str, int]:
    """A decoder cannot say more than it has learned to. A gloss head alone reads on."""
    frame_step = config.features.frame_step if isinstance(config.features, KeypointSpec) else 1
    longest = _LENGTH_MARGIN * max(each.length for each in training) + _HELD_FRAMES
    frames = math.ceil(longest / frame_step)
    if not config.architecture.decoder_layers:
        return {"max_frames": max(frames, SentenceDecoding().max_frames)}
    words = max(len(each.clip.words) for each in training)
    return {"max_frames": frames, "max_words": min(words + 1, 1000)}


def _gloss_words(
    clips: Sequence[Clip], glosses: Sequence[str], words: Sequence[str]
) -> dict[str, list[str]]:
    """Each gloss's words: those that stand in all of its sentences, and in no other."""
    sentences = {(clip.glosses, clip.words) for clip in clips if clip.glosses and clip.words}
    with_gloss, with_word = defaultdict(set), defaultdict(set)
    for index, (own_glosses, own_words) in enumerate(sentences):
        for gloss in own_glosses:
            with_gloss[gloss].add(index)
        for word in own_words:
            with_word[word].add(index)
    words_in = defaultdict(list)
    for word in words:
        if _MIN_SHARED_SENTENCES <= len(with_word[word]) < len(sentences):
            words_in[frozenset(with_word[word])].append(word)
    found = {gloss: words_in[frozenset(with_gloss[gloss])] for gloss in glosses}
    return {gloss: own_words for gloss, own_words in found.items() if own_words}
