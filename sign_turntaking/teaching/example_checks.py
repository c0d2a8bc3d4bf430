"""Whether the examples of a sign that is being taught show one sign, and a new one."""

from collections import Counter
from collections.abc import Sequence

from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_reader
from sign_translation.signs.lexicon import least_alike
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_translation.signs.vocabulary import ALL
from sign_turntaking.core.bundled import find_model

_LOOKS_ALIKE = 0.5  # the mean probability of another sign, for the examples
# The mean cosine between two groups of examples, below which they are different signs, and below
# which one may be a stray. Each model has its own scale, so one of these judges for all.
_JUDGES = {"asl": (0.2, 0.3), "open": (0.15, 0.3)}
_ADVICE = "nothing is saved; give examples of one sign, all made in the same way"


class ExampleChecker:
    def __init__(self, store: TaughtSigns, model: str) -> None:
        self._reader = _recogniser(model)
        judge = "open" if self._reader.card.commercial_use else "asl"
        self._judge = self._reader if model == judge else _recogniser(judge)
        self._different, self._stray = _JUDGES[judge]
        self.card, lexicon = self._reader.card, self._reader.lexicon
        lexicon.choose(ALL)
        self._prototypes = {sign.word: lexicon.prototype(sign.examples) for sign in store.read()[0]}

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

    def strays(self, sign: TaughtSign) -> list[int]:
        """The indexes of some examples that are not the sign that most show. None if all agree."""
        likeness, strays = self._least_alike(sign.examples)
        if likeness < self._different:
            return strays
        readings = self._sure_readings(sign)
        commonest = [text for text, _ in Counter(readings.values()).most_common(1)]
        return [index for index, text in readings.items() if text not in commonest]

    def warnings(self, sign: TaughtSign) -> list[str]:
        likeness, strays = self._least_alike(sign.examples)
        warnings = []
        if likeness < self._stray:
            warnings.append(f"{_subject(strays)} unlike the others; is it {sign.word!r} too?")
        shares = self._shares(sign).mean(0).tolist()
        for entry, share in zip(self._reader.lexicon.entries, shares, strict=True):
            if share > _LOOKS_ALIKE and entry.text.casefold() != sign.word.casefold():
                warnings.append(
                    f"{sign.word!r} looks much like {entry.text!r}, "
                    "and the robot may confuse the two"
                )
        return warnings

    def _least_alike(self, examples: Sequence[Utterance]) -> tuple[float, list[int]]:
        return least_alike(self._judge.lexicon.example_states(examples))

    def _shares(self, sign: TaughtSign) -> Tensor:
        """(examples, entries), as if this word had not been taught."""
        lexicon, word = self._reader.lexicon, sign.word.casefold()
        others = {w: mean for w, mean in self._prototypes.items() if w.casefold() != word}
        lexicon.set_prototypes(others)
        return lexicon.classify(lexicon.example_states(sign.examples))[0]

    def _sure_readings(self, sign: TaughtSign) -> dict[int, str]:
        """By example. Two signs may look much alike, and yet the recogniser tells them apart."""
        shares = self._shares(sign)
        return {
            index: self._reader.lexicon.entries[int(row.argmax())].text
            for index, row in enumerate(shares)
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
