"""What an experiment needs to know about a kind of model to train and score it."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from torch.utils.data import DataLoader

from sign_translation.card import TranslationCard
from sign_translation.network.transformer import TranslationNetwork
from training.translation.config import TranslationConfig
from training.translation.data.clip import Clip
from training.translation.examples import Example
from training.translation.module import TranslationModule
from training.translation.scoring import Evaluation
from training.translation.transfer import Thaw

C = TypeVar("C", bound=TranslationCard)


class Recipe(Protocol[C]):
    """The methods stand in the order in which a run calls them."""

    def suits(self, config: TranslationConfig, clips: Sequence[Clip]) -> bool:
        """Whether this kind of model is what the config makes of these training clips."""

    def new_card(self, config: TranslationConfig, training: Sequence[Example], command: str) -> C:
        """The card before training. Its vocabularies come from the training clips."""

    def loader(
        self, config: TranslationConfig, card: C, examples: Sequence[Example], *, training: bool
    ) -> DataLoader[Any]:
        """Batches, which are augmented for `training`."""

    def module(
        self,
        config: TranslationConfig,
        card: C,
        network: TranslationNetwork,
        validation: Sequence[Example],
        thaw: Thaw | None = None,
    ) -> TranslationModule:
        """The losses of one member."""

    def calibrate(
        self,
        config: TranslationConfig,
        card: C,
        network: TranslationNetwork,
        examples: Sequence[Example],
    ) -> C:
        """The card with the decoding that serves these validation examples best."""

    def evaluate(
        self,
        config: TranslationConfig,
        card: C,
        network: TranslationNetwork,
        examples: Sequence[Example],
    ) -> Evaluation:
        """Reads each example as the robot would."""

    def finish(
        self,
        config: TranslationConfig,
        card: C,
        network: TranslationNetwork,
        training: Sequence[Example],
        test: Sequence[Clip],
    ) -> C:
        """The card to store with `network`, which has learned from all of `training`."""
