"""The card of a model that learned from sentences."""

from typing import Any

from pydantic import Field, model_validator

from sign_translation.card import Decoding, GlossSpec, TranslationCard
from sign_translation.sentences.gloss_model import Count


class SentenceDecoding(Decoding):
    beam: int = Field(4, ge=1, le=64, description="The decoder's.")
    alpha: float = Field(1.0, description="The decoder's length penalty.")
    max_frames: int = Field(1800, ge=1, description="Of the network's input. More is `TOO_LONG`.")
    max_words: int = Field(60, ge=1, le=1000)
    gloss_beam: int = Field(10, ge=1, le=256)
    ngram_weight: float = Field(0.0, ge=0, description="Of the gloss n-grams in the CTC search.")
    gloss_bonus: float = Field(0.0, description="Added for each gloss that is read.")


class SentenceCard(TranslationCard):
    decoding: SentenceDecoding = SentenceDecoding()
    vector_size: int = Field(0, ge=0, le=65536, description="Of vectors, or of one crop's.")
    backbone: dict[str, Any] | None = Field(None, description="The image network's config.")
    words: tuple[str, ...] = Field((), description="The decoder's vocabulary.")
    gloss_words: dict[str, tuple[str, ...]] = Field(
        {}, description="The words that training sentences had exactly when they had that gloss."
    )
    gloss_ngrams: tuple[Count, ...] = ()

    @classmethod
    def describes(cls, values: dict[str, Any]) -> bool:
        """Any card that no other kind has claimed."""
        return True

    @model_validator(mode="after")
    def _can_say_something(self) -> "SentenceCard":
        if not (self.reads_glosses or self.architecture.decoder_layers):
            raise ValueError("the model has neither a decoder nor glosses to recognise")
        return self

    @property
    def reads_glosses(self) -> bool:
        return bool(self.vocabulary) and not isinstance(self.features, GlossSpec)

    @property
    def decoder_words(self) -> tuple[str, ...]:
        return self.words
