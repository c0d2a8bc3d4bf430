"""What the card of every kind of translation model states: its input and its vocabulary."""

from abc import abstractmethod
from typing import Annotated, Any, Literal

from pydantic import Field

from sign_translation.common.cards import Card
from sign_translation.common.settings import Settings
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.network.transformer import Architecture, TranslationNetwork

_NEGATIONS = (
    *("no", "not", "none", "never", "nothing", "negative", "without", "cannot", "can't", "don't"),
    *("won't", "cancel", "deny", "disagree", "impossible", "refuse", "reject", "wrong"),
    *("nein", "nicht", "nichts", "nie", "kein", "keine", "keinen", "ohne", "falsch"),
)
_QUESTION_WORDS = (
    *("who", "what", "where", "when", "why", "how", "which", "question"),
    *("wer", "was", "wo", "wann", "warum", "wie", "welche", "woher", "wohin"),
)
_WAVE_SENSES = ("hello", "hi", "goodbye", "bye", "hallo", "tschüss")


class GlossSpec(Settings):
    kind: Literal["glosses"] = "glosses"


class VectorSpec(Settings):
    """Features that were computed elsewhere."""

    kind: Literal["vectors"] = "vectors"


InputSpec = Annotated[
    KeypointSpec | PictureSpec | GlossSpec | VectorSpec, Field(discriminator="kind")
]


class Decoding(Settings):
    threshold: float = Field(1.0, ge=0, le=1, description="The confidence that is `understood`.")


class TranslationCard(Card):
    kind: Literal["translation"] = "translation"
    architecture: Architecture
    features: InputSpec
    decoding: Decoding = Decoding()
    language: str = Field(description="Of the text, as a BCP 47 tag.")
    vocabulary: tuple[str, ...] = Field(description="The glosses that it reports, or takes in.")
    distractors: tuple[str, ...] = Field(
        (),
        description="Further classes of the gloss head. They are never reported, but a sign that "
        "looks like one of them lowers the confidence.",
    )
    spellings: dict[str, str] = Field({}, description="A gloss's word, if not its lower case.")
    homonyms: dict[str, tuple[str, ...]] = Field({}, description="Each form's senses.")
    negations: tuple[str, ...] = Field(
        _NEGATIONS, description="Words, its own or taught, beside which an option is no answer."
    )
    question_words: tuple[str, ...] = Field(
        _QUESTION_WORDS, description="Words over which a head shake is no negation."
    )
    wave_senses: tuple[str, ...] = Field(
        _WAVE_SENSES, description="Words, its own or taught, that share their form with a wave."
    )

    @classmethod
    @abstractmethod
    def describes(cls, values: dict[str, Any]) -> bool:
        """Whether a `model.json` with these values is of this kind."""

    @abstractmethod
    def new_member(self) -> TranslationNetwork:
        """One network to train, with fresh weights."""

    def new_network(self) -> TranslationNetwork:
        """All that the model's stored weights fill."""
        return self.new_member()

    @property
    def classes(self) -> tuple[str, ...]:
        return self.vocabulary + self.distractors

    @property
    def decoder_words(self) -> tuple[str, ...]:
        """What its decoder can say. A model without one has none."""
        return ()

    def spelling(self, gloss: str) -> str:
        return self.spellings.get(gloss, gloss.lower())
