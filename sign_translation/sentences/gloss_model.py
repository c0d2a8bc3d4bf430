"""How likely a gloss is after those before it: n-grams with interpolated absolute discounting."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

EDGE = -1  # before and after a sentence
_DISCOUNT = 0.7

Count = tuple[tuple[int, ...], int]  # an n-gram of indexes into the vocabulary, and how often


def count_ngrams(sentences: Iterable[Sequence[int]], order: int) -> tuple[Count, ...]:
    padded = [(*[EDGE] * (order - 1), *sentence, EDGE) for sentence in sentences]
    grams = (each[i : i + order] for each in padded for i in range(len(each) - order + 1))
    return tuple(sorted(Counter(grams).items()))


class GlossModel:
    def __init__(self, counts: Sequence[Count], gloss_count: int) -> None:
        self._context = len(counts[0][0]) - 1
        self._uniform = 1 / (gloss_count + 1)
        self._followers: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for gram, count in counts:
            for start in range(len(gram)):
                self._followers[gram[start:-1]][gram[-1]] += count
        self._totals = {context: seen.total() for context, seen in self._followers.items()}

    def probability(self, before: Sequence[int], gloss: int) -> float:
        history = (*[EDGE] * self._context, *before)
        result = self._uniform
        for length in range(self._context + 1):
            context = history[len(history) - length :]
            if seen := self._followers.get(context):
                kept = max(seen[gloss] - _DISCOUNT, 0)
                result = (kept + _DISCOUNT * len(seen) * result) / self._totals[context]
        return result
