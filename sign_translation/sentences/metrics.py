"""Translation scores in percent, in SignJoey's conventions. Words are split at white space."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU, CHRF, BLEUScore

_ROUGE_BETA = 1.2
_GAP_COST, _SUBSTITUTION_COST = 3, 4


def text_scores(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    scores = {f"bleu{order}": bleu(hypotheses, references, order) for order in range(1, 5)}
    scores["chrf"] = CHRF().corpus_score(hypotheses, [references]).score
    pairs = zip(hypotheses, references, strict=True)
    scores["rouge_l"] = 100 * fmean(_rouge_l(h.split(), r.split()) for h, r in pairs)
    return scores


def bleu(hypotheses: Sequence[str], references: Sequence[str], order: int = 4) -> float:
    return _bleu(hypotheses, references, order).score


def bleu_counts(hypothesis: str, reference: str) -> list[int]:
    """One sentence's part in BLEU-4. `bleu_of_counts` takes their sum over a corpus."""
    result = _bleu([hypothesis], [reference], 4)
    return [*result.counts, *result.totals, result.sys_len, result.ref_len]


def bleu_of_counts(counts: Sequence[int]) -> float:
    return BLEU.compute_bleu(list(counts[:4]), list(counts[4:8]), counts[8], counts[9]).score


def word_error_rate(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    """All errors over all reference words."""
    pairs = zip(hypotheses, references, strict=True)
    errors = sum(
        word_errors(hypothesis.split(), reference.split()) for hypothesis, reference in pairs
    )
    return 100 * errors / sum(len(reference.split()) for reference in references)


def _bleu(hypotheses: Sequence[str], references: Sequence[str], order: int) -> BLEUScore:
    metric = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order, force=True)
    return metric.corpus_score(hypotheses, [references])


def _rouge_l(hypothesis: list[str], reference: list[str]) -> float:
    common = [0] * (len(reference) + 1)
    for word in hypothesis:
        above = common.copy()
        for j, other in enumerate(reference):
            common[j + 1] = above[j] + 1 if word == other else max(above[j + 1], common[j])
    if not common[-1]:
        return 0.0
    precision, recall = common[-1] / len(hypothesis), common[-1] / len(reference)
    return (1 + _ROUGE_BETA**2) * precision * recall / (recall + _ROUGE_BETA**2 * precision)


def word_errors(hypothesis: list[str], reference: list[str]) -> int:
    """Along the cheapest alignment. On a tie, substitution goes before insertion and deletion."""
    row = [(_GAP_COST * j, j) for j in range(len(hypothesis) + 1)]  # cost, errors
    for i, wanted in enumerate(reference, start=1):
        above, row = row, [(_GAP_COST * i, i)]
        for j, word in enumerate(hypothesis):
            steps = [(above[j], _SUBSTITUTION_COST), (row[j], _GAP_COST), (above[j + 1], _GAP_COST)]
            options = [(cost + extra, errors + 1) for (cost, errors), extra in steps]
            row.append(above[j] if word == wanted else min(options, key=lambda option: option[0]))
    return row[-1][1]


class CountedScore(NamedTuple):
    """A corpus's score from the sums of its sentences' counts, so that resampling is quick.

    It is NaN where it has no meaning.
    """

    counts: Callable[[str, str], Sequence[float]]  # of a hypothesis and its reference
    of_counts: Callable[[Any], float]


def _percent(sums: Any) -> float:
    return 100 * sums[0] / sums[1] if sums[1] else math.nan


_CHRF = CHRF()  # sacrebleu's own resampling goes through the same two methods
WER = CountedScore(lambda h, r: (word_errors(h.split(), r.split()), len(r.split())), _percent)
ROUGE_L = CountedScore(lambda h, r: (_rouge_l(h.split(), r.split()), 1), _percent)
CHR_F = CountedScore(
    lambda h, r: _CHRF._extract_corpus_statistics([h], [[r]])[0],
    lambda sums: _CHRF._compute_f_score(sums) if any(sums) else math.nan,
)
BLEU_4 = CountedScore(  # the last count is negative where most references have under four words
    lambda h, r: [*bleu_counts(h, r), 1 if len(r.split()) >= 4 else -1],
    lambda sums: bleu_of_counts(sums[:-1].astype(int)) if sums[-1] >= 0 else math.nan,
)
