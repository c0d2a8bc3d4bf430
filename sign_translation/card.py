"""What the card of every kind of translation model states: its input and its vocabulary."""

from abc import abstractmethod
from typing import Annotated, Any, Literal

from pydantic import Field

from sign_translation.common.cards import TRANSLATION_FORMAT_VERSION, Card
from sign_translation.common.settings import Settings
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.meanings import Words
from sign_translation.network.architecture import Architecture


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


class TranslationCard(Words, Card):
    format_version: int = TRANSLATION_FORMAT_VERSION
    kind: Literal["translation"] = "translation"
    architecture: Architecture
    features: InputSpec
    decoding: Decoding = Decoding()
    language: str = Field(description="Of the text, as a BCP 47 tag.")
    homonyms: dict[str, tuple[str, ...]] = Field({}, description="Each form's senses.")

    @classmethod
    @abstractmethod
    def describes(cls, values: dict[str, Any]) -> bool:
        """Whether a `model.json` with these values is of this kind."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.vocabulary + self.distractors

    @property
    def reads_glosses(self) -> bool:
        return True

    @property
    def decoder_words(self) -> tuple[str, ...]:
        """What its decoder can say. A model without one has none."""
        return ()
