"""Which of an ELAN file's marks teach which word, and why the others do not."""

from collections import defaultdict
from collections.abc import Sequence

from sign_translation.common.errors import InputError
from sign_translation.signs.taught_signs import Source, clean_word
from sign_turntaking.recordings.tiers import Mark
from sign_turntaking.teaching.example_pool import Example, ExamplePool
from sign_turntaking.teaching.marked_recording import MarkedRecording, UnusableSpanError
from sign_turntaking.teaching.word_list import plain

_LONGEST_NAME = 3  # in words; a longer text is a sentence


class Lesson:
    """Gives the pool the marks that teach something."""

    def __init__(
        self,
        recording: MarkedRecording,
        marks: Sequence[Mark],
        pool: ExamplePool,
        known_words: Sequence[str],
        *,
        replace: bool,
    ) -> None:
        self._recording, self._marks, self._pool, self._replace = recording, marks, pool, replace
        self._spellings = {plain(word): word for word in known_words}
        self._glosses = {mark: recording.source(mark) for mark in marks if mark.is_gloss}

    def learn(self) -> dict[Mark, str]:
        """Gives the reason for each mark that is passed over."""
        passed_over: dict[Mark, str] = {}
        taken: dict[Source, Mark] = {}
        examples: dict[str, list[Example]] = defaultdict(list)
        for mark in self._marks:
            source = self._recording.source(mark)
            try:
                word = self._word(mark)
                self._check_other_tiers(mark)
                self._check_is_news(mark, word)
                utterance = self._recording.example(mark)
                self._check_is_one_sign(mark, word)
                if any(map(source.is_same_as, taken)):
                    raise UnusableSpanError("another tier marks the same signing")
            except UnusableSpanError as error:
                passed_over[mark] = str(error)
                continue
            taken[source] = mark
            spelling = self._spellings.setdefault(plain(word), word)
            examples[spelling].append(Example(utterance, source))
        for word, new in examples.items():
            refused = self._pool.add(word, new, replace=self._replace)
            passed_over |= {taken[source]: reason for source, reason in refused.items()}
        return passed_over

    def _word(self, mark: Mark) -> str:
        """As the robot will report it: a known word keeps its spelling, and a GLOSS is lowered."""
        text = mark.span.text
        if text.startswith("?"):
            raise UnusableSpanError("it is still a guess; remove the ? once the word is right")
        if not text[0].isalnum():
            raise UnusableSpanError("it is a remark or a code, not a word")
        try:
            word = clean_word(text.rstrip(".,;:!?"))
        except InputError:
            raise UnusableSpanError("it is too long or unprintable for a word") from None
        is_capitals = mark.is_gloss and word.isupper()
        return self._spellings.get(plain(word), word.lower() if is_capitals else word)

    def _check_other_tiers(self, mark: Mark) -> None:
        source = self._recording.source(mark)
        for gloss, glossed in self._glosses.items():
            if not source.is_same_as(glossed):
                continue
            if not mark.is_gloss:
                raise UnusableSpanError("its glosses are read instead")
            if plain(gloss.span.text) != plain(mark.span.text):
                raise UnusableSpanError("another tier gives the same signing another word")

    def _check_is_news(self, mark: Mark, word: str) -> None:
        """A text that the robot gives by itself may never have been checked."""
        if self._replace and self._pool.is_taught(word):
            return
        if self._pool.holds(word, self._recording.source(mark)):
            raise UnusableSpanError("it was learned before")
        for final in (True, False):
            readings = self._recording.readings(mark, final=final)
            text = " ".join(reading.text for reading in readings)
            agrees = plain(word) in map(plain, [text, *text.split("|")])  # as in "toilet|bathroom"
            if agrees and not mark.is_gloss and all(each.understood for each in readings):
                raise UnusableSpanError("the robot understands it already")

    def _check_is_one_sign(self, mark: Mark, word: str) -> None:
        """A text of several words may be one sign, as "living room" is, or several in a row."""
        length = len(word.split())
        if mark.is_gloss or length == 1 or plain(word) in self._spellings:
            return
        signs = sum(len(each.glosses) for each in self._recording.readings(mark, final=False))
        if signs > 1 or length > _LONGEST_NAME:
            raise UnusableSpanError(
                "it seems to hold several signs; mark each sign on a tier named gloss_A or gloss_B"
            )
