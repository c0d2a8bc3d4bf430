"""Signs with one form and several meanings."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from sign_translation.reading import MAX_ALTERNATIVES, Alternative, Reading

# Glosses spell umlauts out, and sentences do not.
_PLAIN = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "_": " ", "\u2019": "'"} | dict.fromkeys(".,!?;:")
)


@lru_cache(maxsize=16384)
def key(word: str) -> str:
    """What a sense has in common as a gloss and as a word of a sentence."""
    plain = unicodedata.normalize("NFC", word).casefold().translate(_PLAIN)
    return " ".join(plain.split())


class Homonyms:
    def __init__(self, senses_by_form: Mapping[str, Sequence[str]]) -> None:
        self._others: dict[str, dict[str, str]] = {}
        for senses in senses_by_form.values():
            for sense in senses:
                others = self._others.setdefault(key(sense), {})
                others |= {key(other): other for other in senses if key(other) != key(sense)}

    def others(self, word: str) -> list[str]:
        """The other senses of the forms that can mean `word`."""
        return list(self._others.get(key(word), {}).values())

    def offered(self, reading: Reading, words: Sequence[str]) -> Reading:
        """The reading, whose text is `words`, with their other senses among its alternatives.

        A sense that the model did not think of has confidence 0.
        """
        found = {key(other.text): other for other in reading.alternatives}
        senses = [found.pop(key(text), Alternative(text, 0.0)) for text in self._swapped(words)]
        senses.sort(key=lambda other: -other.confidence)
        kept = [*senses, *found.values()][:MAX_ALTERNATIVES]
        return replace(reading, alternatives=tuple(sorted(kept, key=lambda a: -a.confidence)))

    def _swapped(self, words: Sequence[str]) -> Iterator[str]:
        for index, word in enumerate(words):
            for other in self.others(word):
                yield " ".join([*words[:index], other, *words[index + 1 :]])
