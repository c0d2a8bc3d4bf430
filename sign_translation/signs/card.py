"""The card of a recogniser."""

from typing import Any

from pydantic import Field, model_validator

from sign_translation.card import Decoding, TranslationCard
from sign_translation.inputs.features import KeypointSpec
from sign_translation.signs.support import SupportLine


class SignDecoding(Decoding):
    temperature: float = Field(1.0, gt=0, description="Divides the logits.")
    distractor_penalty: float = Field(0.0, description="Taken from the distractors' logits.")
    no_sign_logit: float = Field(-1e3, description="The best logit must pass this one.")
    menu_balance: float = Field(
        0.0, ge=0, le=2, description="1 undoes, for menus, the lead of signs with more clips."
    )
    menu_odds: float = Field(3.0, gt=0, description="That a sign, still unseen, is on the menu.")
    menu_threshold: float = Field(0.6, ge=0.5, le=1, description="What an answer must pass.")
    # A taught sign is likelier than all others together if the cosine to its examples' mean is
    # above taught_level plus taught_rivalry times the cosine to the nearest of the model's own.
    taught_level: float = 0.15
    taught_rivalry: float = 0.87
    taught_slope: float = Field(16.0, gt=0, description="The log odds for each unit of cosine.")
    least_clarity: float = Field(0.25, ge=0, le=1, description="Less clear signing is too fluent.")


class SignCard(TranslationCard):
    features: KeypointSpec
    decoding: SignDecoding = SignDecoding()
    vocabulary: tuple[str, ...] = Field(description="Empty where all its words must be taught.")
    sign_frames: int = Field(ge=1, le=256, description="It reads each sign in so many frames.")
    members: int = Field(1, ge=1, le=16, description="It averages so many networks.")
    untested: tuple[str, ...] = Field((), description="Its signs that have no test clip.")
    foreign: tuple[str, ...] | None = Field(
        None,
        description="The distractors that are of another language, and so can never be named. "
        "Where the card does not say, all of them may be.",
    )
    support: dict[str, SupportLine] = Field({}, description="Each sign's clips and test results.")

    @model_validator(mode="after")
    def _has_classes(self) -> "SignCard":
        if not self.classes:
            raise ValueError("vocabulary and distractors are both empty")
        return self

    @classmethod
    def describes(cls, values: dict[str, Any]) -> bool:
        return bool(values.get("sign_frames"))

    @property
    def signs(self) -> tuple[str, ...]:
        """The glosses that it can name: its vocabulary, and the distractors of its language."""
        foreign = set(self.distractors if self.foreign is None else self.foreign)
        return self.vocabulary + tuple(each for each in self.distractors if each not in foreign)

    @property
    def barely_known(self) -> frozenset[str]:
        """The distractors that rest on one clip. They are named only when they are asked for."""
        single = {gloss for gloss, support in self.support.items() if support.clips == 1}
        return frozenset(single.intersection(self.distractors))
