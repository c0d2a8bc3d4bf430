"""The card of a translation model: its input, its vocabularies and how it is decoded."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator
from torch import nn

from sign_translation.common.cards import Card
from sign_translation.common.settings import Settings
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec
from sign_translation.network.embeddings import (
    GatedFusion,
    HandEmbedding,
    ProductFusion,
    Projection,
    Tokens,
)
from sign_translation.network.transformer import Architecture, TranslationNetwork
from sign_translation.sentences.gloss_model import Count


class GlossSpec(Settings):
    kind: Literal["glosses"] = "glosses"


class VectorSpec(Settings):
    """Features that were computed elsewhere."""

    kind: Literal["vectors"] = "vectors"


InputSpec = Annotated[
    KeypointSpec | PictureSpec | GlossSpec | VectorSpec, Field(discriminator="kind")
]


class Decoding(Settings):
    beam: int = Field(4, ge=1, le=64, description="The decoder's.")
    alpha: float = Field(1.0, description="The decoder's length penalty.")
    max_words: int = Field(60, ge=1, le=1000)
    gloss_beam: int = Field(10, ge=1, le=256)
    ngram_weight: float = Field(0.0, ge=0, description="Of the gloss n-grams in the CTC search.")
    gloss_bonus: float = Field(0.0, description="Added for each gloss that is read.")
    temperature: float = Field(1.0, gt=0, description="Divides a recogniser's logits.")
    distractor_penalty: float = Field(0.0, description="Taken from the distractors' logits.")
    no_sign_logit: float = Field(-1e3, description="A recogniser's best logit must pass this one.")
    threshold: float = Field(1.0, ge=0, le=1, description="The confidence that is `understood`.")


class TranslationCard(Card):
    kind: Literal["translation"] = "translation"
    architecture: Architecture
    features: InputSpec
    vector_size: int = Field(0, ge=0, le=65536, description="Of vectors, or of one crop's.")
    backbone: dict[str, Any] | None = Field(None, description="The image network's config.")
    sign_frames: int = Field(
        0,
        ge=0,
        le=256,
        description="A recogniser, which learned its signs one by one, reads each in so many "
        "frames. 0 for a model that learned from sentences.",
    )
    members: int = Field(1, ge=1, le=16, description="A recogniser averages so many networks.")
    decoding: Decoding = Decoding()
    language: str = Field(description="Of the text, as a BCP 47 tag.")
    vocabulary: tuple[str, ...] = Field(description="The glosses that it reports, or takes in.")
    distractors: tuple[str, ...] = Field(
        (),
        description="Further classes of the gloss head. They are never reported, but a sign that "
        "looks like one of them lowers the confidence.",
    )
    untested: tuple[str, ...] = Field((), description="A recogniser's signs with no test clip.")
    spellings: dict[str, str] = Field({}, description="A gloss's word, if not its lower case.")
    words: tuple[str, ...] = Field((), description="The decoder's vocabulary.")
    homonyms: dict[str, tuple[str, ...]] = Field({}, description="Each form's senses.")
    gloss_ngrams: tuple[Count, ...] = ()

    @model_validator(mode="after")
    def _can_say_something(self) -> "TranslationCard":
        if not (self.reads_glosses or self.architecture.decoder_layers):
            raise ValueError("the model has neither a decoder nor glosses to recognise")
        if self.members > 1 and not self.sign_frames:
            raise ValueError("only a recogniser of single signs can have several members")
        return self

    @property
    def classes(self) -> tuple[str, ...]:
        return self.vocabulary + self.distractors

    @property
    def reads_glosses(self) -> bool:
        return bool(self.vocabulary) and not isinstance(self.features, GlossSpec)

    def spelling(self, gloss: str) -> str:
        return self.spellings.get(gloss, gloss.lower())

    def new_network(self) -> TranslationNetwork:
        network = self.new_member()
        network.peers.extend(self.new_member() for _ in range(self.members - 1))
        return network

    def new_member(self) -> TranslationNetwork:
        glosses = len(self.classes) * self.reads_glosses
        return TranslationNetwork(self.architecture, self._embedding(), glosses, len(self.words))

    def _embedding(self) -> nn.Module:
        spec, size, width = self.features, self.vector_size, self.architecture.width
        match spec:
            case KeypointSpec():
                return HandEmbedding(*spec.sizes, width)
            case GlossSpec():
                return Tokens(len(self.classes) + 1, width)  # class 0 is any unknown gloss
            case PictureSpec(fusion="product"):
                return ProductFusion(size, width)
            case PictureSpec(fusion="gated"):
                return GatedFusion(len(spec.parts), size, width)
            case PictureSpec():
                return Projection(len(spec.parts) * size, width)
            case VectorSpec():
                return Projection(size, width)
