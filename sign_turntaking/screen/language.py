"""The screen's own words in each language, and how a script is written."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import yaml

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown

_LANGUAGES = Path(__file__).with_name("languages")


def read_wording(language: str) -> dict[str, str]:
    """`language` is a bundled one's name, or a file. What that leaves out stays English."""
    bundled = {file.stem: file for file in sorted(_LANGUAGES.glob("*.yaml"))}
    path = bundled.get(language) or Path(language).expanduser()
    if not path.is_file():
        raise InputError(f"screen_language: {language}: neither a file nor {' or '.join(bundled)}")
    english, words = _read(bundled["en"]), _read(path)
    for name in words.keys() - english.keys():
        raise InputError(f"{path}: {unknown('key', name, list(english))}")
    return english | {name: text for name, text in words.items() if text}


def _read(path: Path) -> dict[str, str]:
    try:  # this loader leaves a word such as No as text
        words = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML in UTF-8: {error}") from None
    if not isinstance(words, dict) or not all(isinstance(text, str) for text in words.values()):
        raise InputError(f"{path}: must be lines of 'key: text', as in {_LANGUAGES / 'en.yaml'}")
    return words


def direction_of(texts: Iterable[str]) -> str:
    """One letter of such a script counts, because a translation may leave words in English."""
    classes = {unicodedata.bidirectional(letter) for text in texts for letter in text}
    return "rtl" if classes & {"R", "AL"} else "ltr"


def capitals(letters: Sequence[str]) -> list[str]:
    """ß stays as it is, and so do all if two would look alike, as the Turkish i's would."""
    large = [letter.title() if len(letter.title()) == 1 else letter for letter in letters]
    return large if len(set(large)) == len(set(letters)) else list(letters)
