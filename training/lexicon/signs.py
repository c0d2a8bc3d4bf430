"""Each sign's form, if its recogniser and a reader that never saw its clips both name it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from sign_translation.homonyms import key
from sign_translation.inputs.utterance import Utterance
from sign_translation.menu import Menu
from sign_translation.network.arrays import Array
from sign_translation.signs.reader import SignReader
from sign_turntaking.core.keypoints import Points
from sign_turntaking.core.progress import with_progress
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.signing.form import Form
from sign_turntaking.signing.lexicon import packed, unpacked
from sign_turntaking.signing.performance import Piece, Source, performance_of
from training.lexicon.casting import Casting, castings
from training.lexicon.takes import Take
from training.lexicon.viewer import Learner

_TRIES = 40


class Sign(NamedTuple):
    form: Form
    signers: int
    tries: int


def checked_signs(
    recogniser: SignReader, training: Iterable[Take], validation: Iterable[Take]
) -> dict[str, Sign]:
    """By word. Each must be told from all signs of the recogniser's core."""
    card, trained, held_out = recogniser.card, by_gloss(training), by_gloss(validation)
    maybe_unnamed = {t.signer for takes in trained.values() for t in takes if t.has_body} - {""}
    glosses = [gloss for gloss in card.signs if gloss in trained]
    cast = {
        gloss: list(islice(castings(trained[gloss], held_out[gloss], maybe_unnamed), _TRIES))
        for gloss in with_progress(glosses, "comparing", len(glosses))
    }
    rivals = {
        card.spelling(gloss): examples_of(tries[0].teachers if tries else trained[gloss])
        for gloss, tries in cast.items()
        if gloss in card.vocabulary
    }
    with TemporaryDirectory() as folder:
        check = _Check(recogniser, Path(folder), rivals)
        return {
            card.spelling(gloss): sign
            for gloss in with_progress(glosses, "checking", len(glosses))
            for sign in islice(check.passing(card.spelling(gloss), cast[gloss]), 1)
        }


def by_gloss(takes: Iterable[Take]) -> defaultdict[str, list[Take]]:
    found = defaultdict(list)
    for take in takes:
        found[take.gloss].append(take)
    return found


def examples_of(takes: Iterable[Take]) -> list[Utterance]:
    return [Utterance(take.whole) for take in takes]


class _Check:
    def __init__(
        self, recogniser: SignReader, folder: Path, rivals: Mapping[str, Sequence[Utterance]]
    ) -> None:
        self._recogniser, self._learner = recogniser, Learner(folder, rivals)
        self._prototype = self._learner.reader.lexicon.prototype
        self._words = list(rivals)
        self._rivals = np.stack([self._prototype(each) for each in rivals.values()])

    def passing(self, word: str, tries: Sequence[Casting]) -> Iterator[Sign]:
        rivals = self._rivals[[each != word for each in self._words]]
        taught: dict[tuple[Take, ...], Array] = {}
        for number, casting in enumerate(tries, 1):
            form, teachers = casting.form(), tuple(casting.teachers)
            points = _as_shown(form)
            seen = utterance_of(points, 1.0)
            if teachers not in taught:
                taught[teachers] = self._prototype(examples_of(teachers))
            # The nearest sign is found in a fraction of the time that the learner takes.
            direction = self._prototype([seen])
            if (rivals @ direction > taught[teachers] @ direction).any():
                continue
            reading = self._learner.watch_after(word, examples_of(teachers), points)
            if reading.text == word and self._is_understood(word, seen):
                yield Sign(form, len(casting.makers), number)

    def _is_understood(self, word: str, seen: Utterance) -> bool:
        """As an answer, since a card shows the form to a visitor who is to repeat it."""
        spotting = self._recogniser.examine(seen)
        menu = Menu({(key(word),): word})
        return self._recogniser.interpret([spotting] if spotting else [], menu).understood


def _as_shown(form: Form) -> Points:
    return performance_of([("", [Piece(unpacked(packed(form)), Source.LEXICON)])]).points
