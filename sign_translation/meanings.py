"""The words that do more than name something: they answer, negate, ask or greet."""

from collections.abc import Mapping
from enum import Enum
from functools import lru_cache

from pydantic import Field

from sign_translation.common.settings import Settings
from sign_translation.homonyms import key


class Meaning(str, Enum):
    """What a taught sign, or a training config, may state of a word."""

    YES = "yes"
    NO = "no"
    NEGATION = "negation"
    QUESTION = "question"
    GREETING = "greeting"
    PLAIN = "plain"  # none of those, even if the model's card lists the word


_LISTS = {  # that a word with this meaning stands in
    Meaning.YES: ["yes_words"],
    Meaning.NO: ["no_words", "negations"],
    Meaning.NEGATION: ["negations"],
    Meaning.QUESTION: ["question_words"],
    Meaning.GREETING: ["wave_senses"],
    Meaning.PLAIN: ["plain_words"],
}


@lru_cache(maxsize=64)
def _keys(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(key, words))


class Meanings(Settings):
    """A part of each translation model's card. The words are the model's own, or taught ones."""

    yes_words: tuple[str, ...] = Field((), description="They answer a yes-or-no question with yes.")
    no_words: tuple[str, ...] = Field((), description="They answer it with no.")
    negations: tuple[str, ...] = Field((), description="Beside these an option is no answer.")
    question_words: tuple[str, ...] = Field((), description="A shake over these is no negation.")
    wave_senses: tuple[str, ...] = Field((), description="They share their form with a wave.")
    plain_words: tuple[str, ...] = Field((), description="They do not negate, though a part does.")

    def with_stated(self, stated: Mapping[str, Meaning]) -> "Meanings":
        """What is stated of a word takes the place of what these lists say of it."""
        restated = {key(word) for word in stated}
        lists = {
            name: [word for word in getattr(self, name) if key(word) not in restated]
            for name in Meanings.model_fields
        }
        for word, meaning in stated.items():
            for name in _LISTS[meaning]:
                lists[name].append(word)
        return Meanings.model_validate(lists)

    def of(self, word: str) -> Meaning:
        """A word that is not listed itself negates or asks if a part does, as in "not yet"."""
        for meaning, (name, *_) in _LISTS.items():
            if key(word) in _keys(getattr(self, name)):
                return meaning
        parts = set(key(word).split())
        if parts & _keys(self.negations):
            return Meaning.NEGATION
        if parts & _keys(self.question_words):
            return Meaning.QUESTION
        return Meaning.PLAIN

    def negates(self, word: str) -> bool:
        negations = _keys(self.negations)
        if key(word) in negations:
            return True
        return not negations.isdisjoint(key(word).split()) and self.of(word) == Meaning.NEGATION

    def comes_with_a_shake(self, word: str) -> bool:
        return self.negates(word) or self.of(word) == Meaning.QUESTION


class Words(Meanings):
    """All of a card that names words. It loads at once, whereas the whole card needs torch."""

    vocabulary: tuple[str, ...] = Field(description="The glosses that it reports, or takes in.")
    distractors: tuple[str, ...] = Field(
        (),
        description="Further classes of the gloss head. They are never reported, but a sign that "
        "looks like one of them lowers the confidence.",
    )
    spellings: dict[str, str] = Field({}, description="A gloss's word, if not its lower case.")

    def spelling(self, gloss: str) -> str:
        return self.spellings.get(gloss, gloss.lower())
