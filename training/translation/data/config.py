"""Where a corpus of clips is, and what is done to its text."""

from typing import Annotated, Literal

from pydantic import AfterValidator, AnyHttpUrl, Field

from sign_translation.common.settings import Settings
from training.common.config import UserPath, checked_regex

Regex = Annotated[str, AfterValidator(checked_regex)]


class ElanLayout(Settings):
    """In the tiers' regular expressions, {signer} stands for a key of `videos`."""

    videos: dict[str, str] = Field(
        {"": "{name}.*"}, min_length=1, description="Each signer's video, from the ELAN file."
    )
    gloss_tiers: Regex = "gloss(es)?[ _-]?{signer}"
    sentence_tiers: Regex = "(text|translations?|sentences?)[ _-]?{signer}"


class Alignment(Settings):
    method: Literal["wordset", "bleu"]
    lines: UserPath = Field(description="A table with PHOENIX's orth and translation columns.")
    sentences: UserPath | None = Field(
        None, description="A sentence a line. `lines` then is a plain file of their glosses."
    )


class LanguageModel(Settings):
    """Glosses and sentences are sent to `url`, with SIGN_LLM_API_KEY if that is set."""

    url: AnyHttpUrl = Field(description="An OpenAI-compatible address, up to and with /v1.")
    model: str = Field(min_length=1)
    temperature: float | None = Field(None, ge=0, description="By default, the server's own.")
    max_tokens: int | None = Field(None, ge=1, description="Of an answer, with its reasoning.")


class InventedSigns(Settings):
    """Synthetic signs of no language."""

    signs: int = Field(ge=2, le=20_000)
    renditions: int = Field(ge=1, le=100, description="Of each sign, as if by so many signers.")
    seed: int = Field(0, ge=0)


class Subset(Settings):
    """The part of the training clips that is used. The run's seed chooses signers and takes."""

    signers: int | None = Field(None, ge=1, description="So many of them; by default all.")
    repetitions: int | None = Field(
        None, ge=1, description="At most so many takes of a sentence or sign by each signer."
    )
    left_out_sentences: tuple[str, ...] = Field(
        (), description="As glosses or as text. Their test clips also get scores of their own."
    )


class ClipCorpus(Settings):
    kind: Literal[
        "table",
        "folders",
        "elan",
        "phoenix",
        "phoenix_2012",
        "signjoey",
        "wlasl_hands",
        "wlasl_videos",
        "dgs30",
        "boston104",
        "copycat",
        "include50",
        "google_signs",
        "google_fingerspelling",
    ]
    folder: UserPath
    index: str = Field("index.csv", description="The table's name within the folder.")
    elan: ElanLayout = ElanLayout()
    without: tuple[str, ...] = Field((), description="Signs whose clips in it are not used.")
    tracking: UserPath | None = Field(
        None, description="A table of hand and nose positions. Only its clips are used."
    )
    split_seed: int = Field(1, ge=0, description="Apart from the run's, so that all share a split.")
    full_stop: bool = Field(False, description="End each sentence in ' .', as SignJoey does.")
    alignment: Alignment | None = None
    model_text: Literal["none", "fill", "translate"] = Field(
        "none", description="Have `language_model` fill placeholders, or translate the glosses."
    )
    language_model: LanguageModel | None = None
    placeholder: Regex = r"<[^<>\s]+>|\[[^\[\]\s]+\]|\$\w+|#+"
    keep_out: "ClipCorpus | None" = Field(
        None, description="Drop the clips that this other corpus holds out, as for pre-training."
    )
