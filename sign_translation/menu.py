"""The answers that a question allows, and what a row of words says to it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby
from typing import NamedTuple

from sign_translation.common.errors import InputError
from sign_translation.homonyms import key
from sign_translation.meanings import Meanings
from sign_translation.reading import Doubt

MAX_OPTIONS = 100  # of a question, in all its slots together
MAX_SLOTS = 8
MAX_OPTION_LENGTH = 200  # characters
MAX_PHRASE_WORDS = 6

Phrase = tuple[str, ...]  # the key of each sign's word


class Verdict(NamedTuple):
    """`option` is empty unless the words answer the question, and then `doubt` is NONE."""

    option: str
    doubt: Doubt


@dataclass(frozen=True)
class Menu:
    options: dict[Phrase, str]  # each way to sign an option, and the option as it was spelled
    elsewhere: frozenset[Phrase] = frozenset()  # those of the question's other slots

    @classmethod
    def of(
        cls,
        options: Sequence[str],
        known: Collection[str],
        *,
        teachable: bool,
        optional: Collection[str] = (),
    ) -> "Menu":
        """For a model that reads the `known` words. "toilet|bathroom" is one option.

        The `optional` ones need no sign, and are left out if they have none. So it may be empty.
        """
        if not 0 < len(options) <= MAX_OPTIONS:
            raise InputError(f"a choice has 1 to {MAX_OPTIONS} options, not {len(options)}")
        keys = {key(word) for word in known}
        phrases: dict[Phrase, str] = {}
        for option in options:
            own = _phrases_of(option, keys, teachable=teachable, is_optional=option in optional)
            for phrase in own & phrases.keys():
                both = f"{phrases[phrase]!r} and {option!r}"
                raise InputError(f"the options {both} are both signed {' '.join(phrase)!r}")
            if not own and options.count(option) > 1:
                raise InputError(f"the option {option!r} is given twice")
            phrases |= dict.fromkeys(sorted(own), option)
        return cls(phrases)

    @classmethod
    def yes_no(cls, known: Collection[str], meanings: Meanings) -> "Menu":
        """It may lack a sign for either answer, since the head can give both."""
        keys = {key(word) for word in known}
        answers = {key(word): "yes" for word in meanings.yes_words}
        answers |= {key(word): "no" for word in meanings.no_words}
        return cls({(word,): answer for word, answer in answers.items() if word in keys})

    @property
    def words(self) -> set[str]:
        return {word for phrase in self.options for word in phrase}

    def among(self, options: Collection[str]) -> "Menu":
        own = {phrase: each for phrase, each in self.options.items() if each in options}
        return Menu(own, frozenset(self.options.keys() - own.keys()))

    @classmethod
    def of_words(cls, options: Sequence[str]) -> "Menu":
        """For written words, whether or not they have signs."""
        pairs = ((wording, option) for option in options for wording in option.split("|"))
        return cls({tuple(key(wording).split()): option for wording, option in pairs})

    def judge(self, words: Phrase, negations: Collection[str]) -> Verdict:
        """One option answers, with any words around it but a negation or another option.

        Nor may they hint at a longer option, as LAST does beside WEEK.
        """
        phrases, around = self._find(words)
        if phrases and any(word in negations for word in around):
            return Verdict("", Doubt.NEGATED)
        found = {self.options[phrase] for phrase in phrases}
        signed = {word for phrase in phrases for word in phrase}
        for phrase, option in self.options.items():
            if signed.intersection(phrase) and set(around).intersection(phrase):
                found.add(option)
        if len(found) == 1:
            return Verdict(found.pop(), Doubt.NONE)
        return Verdict("", Doubt.UNEXPECTED)

    def wording(self, words: Phrase) -> str:
        """Of the option that those words answer. A sign that it does not name gives its first."""
        phrase = self._find(words)[0][0]
        signed, own = plain_words(" ".join(phrase)), wordings(self.options[phrase])
        return next((wording for wording in own if plain_words(wording) == signed), own[0])

    def _find(self, words: Phrase) -> tuple[list[Phrase], list[str]]:
        """Its phrases among the words, and the words that are in none. The longest counts."""
        found, around, known = [], [], self.options.keys() | self.elsewhere
        while words:
            starts = (words[:length] for length in range(MAX_PHRASE_WORDS, 0, -1))
            phrase = next((start for start in starts if start in known), ())
            if phrase in self.options:
                found.append(phrase)
            elif not phrase:
                around.append(words[0])
            words = words[len(phrase) or 1 :]
        return found, around


@dataclass(frozen=True)
class Slots:
    """Several named menus, which one turn may answer in any order."""

    menus: dict[str, Menu]

    @property
    def options(self) -> dict[Phrase, str]:
        """Those of all the menus."""
        return {way: each for menu in self.menus.values() for way, each in menu.options.items()}

    @classmethod
    def of(
        cls,
        options: Mapping[str, Sequence[str]],
        known: Collection[str],
        *,
        teachable: bool,
        optional: Collection[str] = (),
    ) -> "Slots":
        """No two slots share a sign, since nothing would tell which of them it was meant for."""
        if not 0 < len(options) <= MAX_SLOTS:
            raise InputError(f"a question has 1 to {MAX_SLOTS} slots, not {len(options)}")
        for name, own in options.items():
            if not name.strip() or not own:
                raise InputError(f"slot {name!r:.60}: a slot needs a name and an option")
        every = [option for own in options.values() for option in own]
        whole = Menu.of(every, known, teachable=teachable, optional=optional)
        return cls({name: whole.among(own) for name, own in options.items()})


def wordings(option: str) -> list[str]:
    return [wording.strip() for wording in option.split("|")]


def plain_words(text: str) -> Phrase:
    """Their keys. A word twice in a row is that word once."""
    return tuple(word for word, _ in groupby(key(text).split()))


def unknown_word(word: str, known: Collection[str], *, teachable: bool) -> str:
    close = get_close_matches(key(word)[:MAX_OPTION_LENGTH], known, n=3)
    hints = [f"did you mean {' or '.join(map(repr, close))}?"] if close else []
    hints += ["`sign-turntaking teach` teaches a new sign"] if teachable else []
    return " ".join([f"the model does not know {word!r:.60}{';' if hints else ''}", *hints])


def _phrases_of(option: str, known: set[str], *, teachable: bool, is_optional: bool) -> set[Phrase]:
    if len(option) > MAX_OPTION_LENGTH:
        raise InputError(f"{option!r:.60}: an option has at most {MAX_OPTION_LENGTH} characters")
    phrases: set[Phrase] = set()
    for wording in option.split("|"):
        words = key(wording).split()
        if not words:
            raise InputError(f"the option {option!r} is empty, or has an empty part")
        if len(words) > MAX_PHRASE_WORDS:
            if is_optional:
                continue
            raise InputError(f"{wording!r}: an option has at most {MAX_PHRASE_WORDS} words")
        ways = list(_ways_to_sign(words, known))
        if not (ways or is_optional):
            cause = unknown_word(_first_unknown(words, known), known, teachable=teachable)
            raise InputError(f"option {option!r}: {cause}")
        # A sign twice in a row is read as that sign once.
        phrases |= {tuple(word for word, _ in groupby(way)) for way in ways}
    return phrases


def _ways_to_sign(words: list[str], known: set[str]) -> Iterator[Phrase]:
    """Such as "last year" with one sign, and with two."""
    if not words:
        yield ()
    for length in range(1, len(words) + 1):
        if (first := " ".join(words[:length])) in known:
            yield from ((first, *rest) for rest in _ways_to_sign(words[length:], known))


def _first_unknown(words: list[str], known: set[str]) -> str:
    signable = (n for n in range(len(words)) if list(_ways_to_sign(words[:n], known)))
    return words[max(signable)]
