"""Whether the examples of a sign that is being taught show one sign, and a new one."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_reader
from sign_translation.network.arrays import Array
from sign_translation.signs.lexicon import Probabilities, least_alike
from sign_translation.signs.prototypes import Prototypes
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns, read_label, read_sign
from sign_translation.signs.vocabulary import ALL
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.progress import with_progress

_LOOKS_ALIKE = 0.5  # the mean probability of another sign, for the examples
# The mean cosine between two groups of examples: below the first they are different signs, below
# the second one may be a stray, and different signs seldom reach the third. Each model has its own
# scale, so one of these judges for all.
_JUDGES = {"asl": (0.2, 0.3, 0.3), "open": (0.15, 0.3, 0.5)}
_FOLDS = 50
_ADVICE = "nothing is saved; give examples of one sign, all made in the same way"


class ExampleChecker:
    def __init__(self, store: TaughtSigns, model: str) -> None:
        self._reader = _recogniser(model)
        judge = "open" if self._reader.card.commercial_use else "asl"
        self._judge = self._reader if model == judge else _recogniser(judge)
        self._different, self._stray, self._same = _JUDGES[judge]
        self._store, self.card = store, self._reader.card
        self._reader.lexicon.choose(ALL)
        self._prototypes = self._taught_prototypes()

    @property
    def known_words(self) -> list[str]:
        """The model's own, and then the taught ones."""
        return [*map(self.card.spelling, self.card.signs), *self._prototypes]

    def check(self, sign: TaughtSign) -> list[str]:
        """Refuses examples of different signs, and gives the warnings for lesser doubts."""
        likeness, strays = self._least_alike(sign.examples)
        if likeness < self._different:
            fault = f"{_subject(strays)} not the same sign as the others"
            raise InputError(f"{sign.word}: {fault}, so {_ADVICE}")
        firsts: dict[str, int] = {}  # the first example that is read as each word
        for index, text in self._sure_readings(sign).items():
            firsts.setdefault(text, index + 1)
        if len(firsts) > 1:
            fault = " and ".join(f"example {n} reads as {text!r}" for text, n in firsts.items())
            raise InputError(f"{sign.word}: {fault}, which are not the same sign, so {_ADVICE}")
        return self.warnings(sign)

    def strays(self, sign: TaughtSign, *, strict: bool = False) -> list[int]:
        """The indexes of some examples that are not the sign that most show. None if all agree.

        `strict` is for examples that nobody has said to be one sign, and leaves out the doubtful.
        """
        likeness, strays = self._least_alike(sign.examples)
        if likeness < (self._same if strict else self._different):
            return strays
        readings = self._sure_readings(sign)
        commonest = [text for text, _ in Counter(readings.values()).most_common(1)]
        return [index for index, text in readings.items() if text not in commonest]

    def agreeing(self, sign: TaughtSign, *, strict: bool = False) -> list[int]:
        """The indexes of the most examples that show one sign, as far as parting off the strays
        finds them. Of equal groups, the first counts."""

        def largest(group: list[int]) -> list[int]:
            part = replace(sign, examples=[sign.examples[index] for index in group])
            found = self.strays(part, strict=strict) if len(group) > 1 else []
            strays = [group[index] for index in found]
            if not strays:
                return group
            most = [index for index in group if index not in strays]
            return max(sorted([largest(most), largest(strays)]), key=len)

        return largest(list(range(len(sign.examples))))

    def warnings(self, sign: TaughtSign) -> list[str]:
        likeness, strays = self._least_alike(sign.examples)
        warnings = []
        if likeness < self._stray:
            warnings.append(f"{_subject(strays)} unlike the others; is it {sign.word!r} too?")
        for _, other in self._look_alikes([sign])[0]:
            warnings.append(
                f"{sign.word!r} looks much like {other!r}, and the robot may confuse the two"
            )
        return warnings

    def look_alikes(self, words: Sequence[str]) -> list[tuple[str, str]]:
        """Of words that have just been saved, each with a sign that it looks like, likest first.

        A word is read as if it had not been taught. To save time, so are the others of its fold,
        which among many words hides one pair in `_FOLDS`.
        """
        self._prototypes = self._taught_prototypes()
        folds = [words[start::_FOLDS] for start in range(min(len(words), _FOLDS))]
        found = []
        for fold in with_progress(folds, "look-alikes", len(folds)):
            signs = [read_sign(self._store.file_of(word)) for word in fold]
            for word, others in zip(fold, self._look_alikes(signs), strict=True):
                found += [(share, word, other) for share, other in others]
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for _, word, other in sorted(found, reverse=True):
            pairs.setdefault(frozenset([word, other]), (word, other))
        return list(pairs.values())

    def _look_alikes(self, signs: Sequence[TaughtSign]) -> list[list[tuple[float, str]]]:
        """For each sign, the other words that it is taken for, with their probabilities."""
        self._teach_all_but([sign.word for sign in signs])
        entries, found = self._reader.lexicon.entries, []
        for sign in signs:
            probabilities = self._probabilities(sign).mean(0)
            likely = np.flatnonzero(probabilities > _LOOKS_ALIKE).tolist()
            others = [(float(probabilities[index]), entries[index].text) for index in likely]
            found.append([each for each in others if each[1].casefold() != sign.word.casefold()])
        return found

    def _taught_prototypes(self) -> dict[str, Array]:
        files, prototypes = self._store.files(), {}
        encoder = Prototypes(self._store, self._reader)
        for file in with_progress(files, "taught signs", len(files)):
            with suppress(InputError):  # `teach --list` and the nodes name a damaged sign
                prototypes[read_label(file).word] = encoder.of(file, among=len(files))
        return prototypes

    def _teach_all_but(self, words: Collection[str]) -> None:
        left_out = {word.casefold() for word in words}
        others = {w: mean for w, mean in self._prototypes.items() if w.casefold() not in left_out}
        self._reader.lexicon.set_prototypes(others)

    def _least_alike(self, examples: Sequence[Utterance]) -> tuple[float, list[int]]:
        return least_alike(self._judge.lexicon.example_states(examples))

    def _probabilities(self, sign: TaughtSign) -> Probabilities:
        """(examples, entries)"""
        lexicon = self._reader.lexicon
        return lexicon.classify(lexicon.example_states(sign.examples))

    def _sure_readings(self, sign: TaughtSign) -> dict[int, str]:
        """By example. Two signs may look much alike, and yet the recogniser tells them apart."""
        self._teach_all_but([sign.word])
        probabilities = self._probabilities(sign)
        return {
            index: self._reader.lexicon.entries[int(row.argmax())].text
            for index, row in enumerate(probabilities)
            if len(row) and row.max() > self.card.decoding.threshold
        }


def _recogniser(model: str) -> SignReader:
    reader = load_reader(find_model(model))
    if not isinstance(reader, SignReader):
        raise InputError(f"{model}: learned from sentences, and takes no taught signs")
    return reader


def _subject(indexes: Sequence[int]) -> str:
    numbers = " and ".join(str(index + 1) for index in indexes)
    return f"example {numbers} is" if len(indexes) == 1 else f"examples {numbers} are"
