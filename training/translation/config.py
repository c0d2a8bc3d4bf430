"""The settings of a translation experiment. The defaults are SignJoey's."""

from typing import Literal

from pydantic import Field, field_validator, model_validator

from sign_translation.card import InputSpec
from sign_translation.common.settings import Settings
from sign_translation.inputs.features import KeypointSpec
from sign_translation.meanings import Meaning
from sign_translation.network.architecture import Architecture
from sign_translation.signs.card import SignDecoding
from training.common.config import ExperimentConfig, TrainerSettings, UserPath
from training.translation.data.config import ClipCorpus, InventedSigns, Subset
from training.translation.data.homonym_lists import HomonymSource


class Trainer(TrainerSettings):
    epochs: int = Field(1000, ge=1, description="At most: the plateau schedule ends by itself.")
    batch_size: int = Field(32, ge=1)
    validate_steps: int = Field(100, ge=0, description="Between validations; 0 is once an epoch.")


class Optimiser(Settings):
    kind: Literal["adam", "adamw", "muon"] = "adam"
    schedule: Literal["plateau", "one_cycle"] = "plateau"
    learning_rate: float = Field(1e-3, gt=0)
    betas: tuple[float, float] = (0.9, 0.998)
    weight_decay: float = Field(1e-3, ge=0)
    label_smoothing: float = Field(0.0, ge=0, lt=1)
    patience: int = Field(8, ge=0, description="Validations without a better score.")
    factor: float = Field(0.7, gt=0, lt=1, description="By which the rate then falls.")
    lowest_rate: float = Field(1e-7, gt=0, description="Training ends below it.")


class Augmentation(Settings):
    """Of training clips alone, after the split."""

    pictures: bool = Field(False, description="Add a flipped copy, and one with more contrast.")
    keypoints: float = Field(1.0, ge=0, le=3, description="How much to vary them; 0 does not.")
    joined_share: float = Field(
        0.3, ge=0, le=1, description="Of the signs of known extent: those joined into phrases."
    )
    faults: float = Field(
        0.2,
        ge=0,
        le=1,
        description="For a recogniser, the share of phrases with each of: low signing, an idle "
        "hand in view, lost frames, points that jump, and no depth.",
    )
    chimeras: float = Field(
        0.0, ge=0, le=1, description="Per sign, so many made-up ones that a recogniser must doubt."
    )
    foreign_signs: float = Field(
        0.3, ge=0, le=4, description="Per sign, so many from the corpus `foreign_signs`."
    )
    gloss_dropout: float = Field(0.0, ge=0, lt=1, description="Where glosses are the input.")
    word_dropout: float = Field(0.0, ge=0, lt=1, description="Of what the decoder has said.")


class Vocabulary(Settings):
    subset: str = Field("", description="The index's column that marks the signs to report.")
    extra_signs: tuple[str, ...] = Field((), description="Added to the subset.")
    left_out: tuple[str, ...] = Field((), description="Signs that are not trained on at all.")
    spellings: tuple[str, ...] = Field((), description="Signs' words that are not in lower case.")
    taught_only: SignDecoding | None = Field(
        None, description="With this decoding, a recogniser names no sign but the taught ones."
    )
    min_word_count: int = Field(1, ge=1, description="The decoder lacks rarer words.")


class Search(Settings):
    """What is tried on the validation clips."""

    beams: tuple[int, ...] = Field(tuple(range(1, 11)), min_length=1)
    alphas: tuple[float, ...] = Field(tuple(range(-1, 6)), min_length=1)
    gloss_beam: int = Field(10, ge=1, le=256, description="Of the CTC search.")
    ngram_order: int = Field(0, ge=0, le=5, description="Of gloss n-grams; 0 leaves them out.")
    ngram_weights: tuple[float, ...] = Field((0.0, 0.5, 1.0, 1.5), min_length=1)
    gloss_bonuses: tuple[float, ...] = Field((0.0, 1.0, 2.0, 3.0), min_length=1)
    precision: float = Field(0.9, gt=0, lt=1, description="The share of `understood` to be right.")
    unknown_share: float = Field(
        0.2, gt=0, lt=1, description="Of the signs that people make, those expected to be unknown."
    )


class TranslationConfig(ExperimentConfig):
    task: Literal["translation"]
    corpus: ClipCorpus
    subset: Subset = Subset()
    combined: ClipCorpus | None = Field(None, description="Its training clips are mixed in.")
    invented: InventedSigns | None = Field(None, description="Their training clips are mixed in.")
    foreign_signs: ClipCorpus | None = Field(
        None, description="Single signs that a recogniser learns not to name."
    )
    init_from: str = Field("", description="A model to fine-tune, or a config that trains one.")
    unfreeze_epochs: int = Field(
        0, ge=0, description="Thaw one more of its layers, top down, every so many; 0 thaws all."
    )
    final_epochs: int = Field(0, ge=0, description="At the end, with the validation clips too.")
    language: str = "en"
    features: InputSpec = KeypointSpec()
    sign_frames: int = Field(16, ge=4, le=256, description="In which a recogniser reads a sign.")
    members: int = Field(1, ge=1, le=16, description="A recogniser averages so many networks.")
    architecture: Architecture = Architecture()
    trainer: Trainer = Trainer()
    optimiser: Optimiser = Optimiser()
    augmentation: Augmentation = Augmentation()
    vocabulary: Vocabulary = Vocabulary()
    meanings: dict[Meaning, tuple[str, ...]] | None = Field(
        None, description="The glosses or words with each. By default, English and German ones."
    )
    search: Search = Search()
    homonyms: HomonymSource | None = None
    predicted_glosses: UserPath | None = Field(
        None, description="A recogniser's lines of name|glosses, to translate at test time too."
    )

    @field_validator("meanings", mode="before")
    @classmethod
    def _spell_keys(cls, meanings: object) -> object:
        """YAML reads the keys yes and no as true and false."""
        if not isinstance(meanings, dict):
            return meanings
        spelled = {True: Meaning.YES.value, False: Meaning.NO.value}
        return {spelled.get(name, name): words for name, words in meanings.items()}

    @model_validator(mode="after")
    def _fits_the_input(self) -> "TranslationConfig":
        if self.augmentation.pictures and self.features.kind != "pictures":
            raise ValueError("augmentation.pictures needs features.kind: pictures")
        if self.unfreeze_epochs and not self.init_from:
            raise ValueError("unfreeze_epochs changes nothing without init_from")
        if self.final_epochs and self.subset.left_out_sentences:
            raise ValueError("final_epochs would train on subset.left_out_sentences; set it to 0")
        if self.predicted_glosses and self.features.kind != "glosses":
            raise ValueError("predicted_glosses needs features.kind: glosses")
        if self.features.kind == "glosses" and not self.architecture.decoder_layers:
            raise ValueError("glosses as the input need architecture.decoder_layers")
        recogniser = self.features.kind == "keypoints" and not self.architecture.decoder_layers
        if self.foreign_signs and not recogniser:
            raise ValueError("foreign_signs needs keypoints, and architecture.decoder_layers: 0")
        return self
