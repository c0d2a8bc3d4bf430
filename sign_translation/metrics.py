"""Translation scores in percent, in SignJoey's conventions. Words are split at white space."""

from collections.abc import Sequence
from statistics import fmean

from sacrebleu.metrics import BLEU, CHRF

_ROUGE_BETA = 1.2
_GAP_COST, _SUBSTITUTION_COST = 3, 4


def text_scores(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    scores = {}
    for order in range(1, 5):
        bleu = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order, force=True)
        scores[f"bleu{order}"] = bleu.corpus_score(hypotheses, [references]).score
    scores["chrf"] = CHRF().corpus_score(hypotheses, [references]).score
    pairs = zip(hypotheses, references, strict=True)
    scores["rouge_l"] = 100 * fmean(_rouge_l(h.split(), r.split()) for h, r in pairs)
    return scores


def word_error_rate(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    """All errors over all reference words."""
    pairs = zip(hypotheses, references, strict=True)
    errors = sum(_errors(hypothesis.split(), reference.split()) for hypothesis, reference in pairs)
    return 100 * errors / sum(len(reference.split()) for reference in references)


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


def _errors(hypothesis: list[str], reference: list[str]) -> int:
    """Along the cheapest alignment. On a tie, substitution goes before insertion and deletion."""
    row = [(_GAP_COST * j, j) for j in range(len(hypothesis) + 1)]  # cost, errors
    for i, wanted in enumerate(reference, start=1):
        above, row = row, [(_GAP_COST * i, i)]
        for j, word in enumerate(hypothesis):
            steps = [(above[j], _SUBSTITUTION_COST), (row[j], _GAP_COST), (above[j + 1], _GAP_COST)]
            options = [(cost + extra, errors + 1) for (cost, errors), extra in steps]
            row.append(above[j] if word == wanted else min(options, key=lambda option: option[0]))
    return row[-1][1]
