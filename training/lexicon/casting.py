"""Which signers make a sign's form, and which teach it to a reader. None does both."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sign_turntaking.signing.form import Form
from training.lexicon.consensus import SAME_VARIANT, as_most_sign_it, barycentre, matches
from training.lexicon.takes import Take

LEAST_SIGNERS = 3
_MOST_SIGNERS = 6
_BADLY_TRACKED = 1.9  # a take at this distance may still be of the variant
_SIGNER_WORTH = 0.08  # a further signer makes up for this much more distance between the takes
_OTHER_RHYTHM_COST = 0.1


@dataclass(frozen=True)
class Casting:
    makers: Sequence[Take]  # one for each signer, with the medoid first
    teachers: Sequence[Take]
    anchors: Sequence[Take]  # with a body, for the place

    def form(self) -> Form:
        return barycentre(self.makers[0], self.makers, self.anchors)


def castings(
    training: Sequence[Take], held_out: Sequence[Take], maybe_unnamed: Collection[str]
) -> Iterator[Casting]:
    """Of one sign's commonest variant, the best first. There are none with too few signers.

    A take that names no signer makes no form. It may be by one of `maybe_unnamed`, so it teaches
    only if they make none either.
    """
    named = [take for take in training if take.signer]
    if len({take.signer for take in named}) < LEAST_SIGNERS:
        return
    medoid = max(named, key=lambda take: _commonness(take, named))
    medoid = as_most_sign_it(medoid, training)
    variant = _of_variant(medoid, named)[:_MOST_SIGNERS]
    if len(variant) <= LEAST_SIGNERS:
        variant = _of_variant(medoid, named, _BADLY_TRACKED)[: LEAST_SIGNERS + 1]
    others = [*training, *held_out]
    alike = _of_variant(medoid, others)
    for makers in _groups(variant):
        signers = {take.signer for take in makers}
        signers |= set() if signers.isdisjoint(maybe_unnamed) else {""}
        teachers = [take for take in alike if take.signer not in signers]
        teachers = teachers or [take for take in others if take.signer not in signers]
        anchors = [take for take in training if take.has_body and take.signer in signers]
        if teachers:
            yield Casting(makers, teachers, anchors)


def _commonness(medoid: Take, takes: Sequence[Take]) -> float:
    """About how many signers make the sign so. Those who are nearest count up to twice."""
    shares = [each.distance / SAME_VARIANT for each in matches(medoid, takes)]
    return sum(2 - share for share in shares if share < 1) * _wholeness(medoid, takes)


def _of_variant(medoid: Take, takes: Sequence[Take], limit: float = SAME_VARIANT) -> list[Take]:
    """Each signer's nearest, if it is near enough. The nearest come first."""
    return [each.take for each in matches(medoid, takes) if each.distance < limit]


def _groups(variant: Sequence[Take]) -> list[list[Take]]:
    """Each choice of enough takes, with each as its medoid. Many that are alike come first."""
    distances = {
        (medoid, each.take.signer): each.distance / _wholeness(medoid, variant)
        for medoid in variant
        for each in matches(medoid, variant)
    }

    def spread(medoid: Take, group: Sequence[Take]) -> float:
        return sum(distances[medoid, take.signer] for take in group) / (len(group) - 1)

    scored = []
    for size in range(LEAST_SIGNERS, len(variant) + 1):
        for group in combinations(variant, size):
            for rank, medoid in enumerate(sorted(group, key=lambda take: spread(take, group))):
                cost = spread(medoid, group) - _SIGNER_WORTH * size + _OTHER_RHYTHM_COST * rank
                scored.append((cost, [medoid, *(take for take in group if take is not medoid)]))
    return [group for _, group in sorted(scored, key=lambda each: each[0])]


def _wholeness(take: Take, takes: Sequence[Take]) -> float:
    """A take that was cut short, or whose hands were lost, is like many but a poor pattern."""
    seen = take.found[:, take.found.any(0)].mean()
    share = min(1.0, len(take.hands) / np.median([len(each.hands) for each in takes]))
    return float(seen * share) ** 0.3
