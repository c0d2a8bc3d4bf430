"""Whether the examples of a sign that is being taught show one sign, and a new one."""

from torch import Tensor

from sign_translation.common.errors import InputError
from sign_translation.kinds import load_reader
from sign_translation.signs.lexicon import least_alike
from sign_translation.signs.reader import SignReader
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core.bundled import find_model

_LOOKS_ALIKE = 0.5  # the mean probability of another sign, for the examples
# Mean cosines between two groups of examples. Each model has its own scale, and these are asl's.
_JUDGE, _DIFFERENT, _STRAY = "asl", 0.2, 0.3
_ADVICE = "nothing is saved; give examples of one sign, all made in the same way"


def check_examples(sign: TaughtSign, store: TaughtSigns, model: str) -> list[str]:
    """Refuses examples of different signs, and gives the warnings for lesser doubts."""
    reader = _recogniser(model)
    judge = reader if model == _JUDGE else _recogniser(_JUDGE)
    warnings = _check_likeness(sign, judge)
    lexicon, word = reader.lexicon, sign.word.casefold()
    lexicon.teach({s.word: s.examples for s in store.read()[0] if s.word.casefold() != word})
    shares, _ = lexicon.classify(lexicon.example_states(sign.examples))  # (examples, entries)
    _check_readings(sign, reader, shares)
    for (_, text), share in zip(lexicon.entries, shares.mean(0).tolist(), strict=True):
        if share > _LOOKS_ALIKE and text.casefold() != word:
            warnings.append(
                f"{sign.word!r} looks much like {text!r}, and the robot may confuse the two"
            )
    return warnings


def _recogniser(model: str) -> SignReader:
    reader = load_reader(find_model(model))
    if not isinstance(reader, SignReader):
        raise InputError(f"{model}: learned from sentences, and takes no taught signs")
    return reader


def _check_likeness(sign: TaughtSign, judge: SignReader) -> list[str]:
    likeness, strays = least_alike(judge.lexicon.example_states(sign.examples))
    numbers = " and ".join(str(index + 1) for index in strays)
    subject = f"example {numbers} is" if len(strays) == 1 else f"examples {numbers} are"
    if likeness < _DIFFERENT:
        raise InputError(f"{sign.word}: {subject} not the same sign as the others, so {_ADVICE}")
    return [f"{subject} unlike the others; is it the same sign?"] if likeness < _STRAY else []


def _check_readings(sign: TaughtSign, reader: SignReader, shares: Tensor) -> None:
    """Two signs may look much alike, and yet the recogniser tells them apart."""
    examples: dict[str, int] = {}  # the first that is read as each word
    for number, row in enumerate(shares, 1):
        if row.max() > reader.card.decoding.threshold:
            text = reader.lexicon.entries[int(row.argmax())].text
            examples.setdefault(text, number)
    if len(examples) > 1:
        readings = " and ".join(f"example {n} reads as {text!r}" for text, n in examples.items())
        raise InputError(f"{sign.word}: {readings}, which are not the same sign, so {_ADVICE}")
