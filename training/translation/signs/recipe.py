"""How a recogniser is trained and scored."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from torch.utils.data import DataLoader

from sign_translation.network.transformer import TranslationNetwork
from sign_translation.signs.card import SignCard
from sign_translation.signs.support import Support
from training.translation.config import TranslationConfig
from training.translation.data.clip import Clip
from training.translation.examples import Example, examples_of
from training.translation.new_card import own_clips, shared_values
from training.translation.scoring import Evaluation
from training.translation.signs.batches import AugmentingBatcher, PlainBatcher
from training.translation.signs.calibration import calibrated
from training.translation.signs.module import SignModule
from training.translation.signs.scoring import evaluation_of, readings_of, taught_evaluation
from training.translation.signs.support import support_of
from training.translation.transfer import Thaw


class SignRecipe:
    """`Recipe` describes the methods."""

    def suits(self, config: TranslationConfig, clips: Sequence[Clip]) -> bool:
        one_by_one = all(len(clip.glosses) == 1 for clip in clips)
        has_decoder = config.architecture.decoder_layers > 0
        return config.features.kind == "keypoints" and one_by_one and not has_decoder

    def new_card(
        self, config: TranslationConfig, training: Sequence[Example], command: str
    ) -> SignCard:
        values = shared_values(config, own_clips(training), command)
        values |= config.model_dump(include={"sign_frames", "members"})
        if decoding := config.vocabulary.taught_only:
            unnamed = [*values["vocabulary"], *values["distractors"]]
            values |= {"vocabulary": [], "distractors": unnamed, "decoding": decoding}
            return SignCard.parse(values, config.corpus.folder)
        foreign = {example.clip.glosses[0] for example in training if example.clip.foreign}
        values["foreign"] = sorted(foreign.difference(values["distractors"]))
        values["distractors"] = sorted(foreign.union(values["distractors"]))
        clips = Counter(clip.glosses[0] for clip in own_clips(training))  # calibration needs them
        values["support"] = {gloss: Support(count, 0, 0, 0) for gloss, count in clips.items()}
        return SignCard.parse(values, config.corpus.folder)

    def loader(
        self,
        config: TranslationConfig,
        card: SignCard,
        examples: Sequence[Example],
        *,
        training: bool,
    ) -> DataLoader[Any]:
        classes = set(card.classes)
        signs = [each for each in examples if each.usable and each.clip.glosses[0] in classes]
        own = [sign for sign in signs if not sign.clip.foreign]
        size, workers = config.trainer.batch_size, config.trainer.workers
        batcher: Any = PlainBatcher(card, own)
        if training:
            foreign = [sign for sign in signs if sign.clip.foreign]
            batcher = AugmentingBatcher(card, config.augmentation, own, foreign)
        indexes: Any = range(len(own))
        return DataLoader(indexes, size, shuffle=training, collate_fn=batcher, num_workers=workers)

    def module(
        self,
        config: TranslationConfig,
        card: SignCard,
        network: TranslationNetwork,
        validation: Sequence[Example],
        thaw: Thaw | None = None,
    ) -> SignModule:
        return SignModule(config.optimiser, card, network, thaw)

    def calibrate(
        self,
        config: TranslationConfig,
        card: SignCard,
        network: TranslationNetwork,
        examples: Sequence[Example],
    ) -> SignCard:
        return calibrated(config, card, network, examples) if card.signs else card

    def evaluate(
        self,
        config: TranslationConfig,
        card: SignCard,
        network: TranslationNetwork,
        examples: Sequence[Example],
    ) -> Evaluation:
        if not card.signs:
            return taught_evaluation(card, network, examples)
        return evaluation_of(card, examples, readings_of(card, network, examples))

    def finish(
        self,
        config: TranslationConfig,
        card: SignCard,
        network: TranslationNetwork,
        training: Sequence[Example],
        test: Sequence[Clip],
    ) -> SignCard:
        if not card.signs:
            return card
        tested = {gloss for clip in test for gloss in clip.glosses}
        untested = tuple(gloss for gloss in card.vocabulary if gloss not in tested)
        own_test = examples_of(config, [clip for clip in test if not clip.foreign])
        support = support_of(card, network, own_clips(training), own_test)
        return card.model_copy(update={"untested": untested, "support": support})
