"""Figures with 95% intervals, from drawing whole visits or recordings again at random.

What happens within one visit hangs together, so single turns are never drawn on their own.
"""

import math
import warnings
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
LEAST_UNITS = 5  # the range of so many holds their median 94% of the time
_TAILS = (0.025, 0.975)

Array = NDArray[np.float64]
# From the cases' values (cases, columns) and weights (draws, cases) to a figure for each draw.
Statistic = Callable[[Array, Array], Array]


class Case(NamedTuple):
    """A turn, a question or a visit, at its time in a recording."""

    recording: str
    t: float
    values: Sequence[float]


def mean(values: Array, weights: Array) -> Array:
    return weights @ values[:, 0] / weights.sum(1)


def ratio(values: Array, weights: Array) -> Array:
    """The sum of the first column over that of the second."""
    return weights @ values[:, 0] / (weights @ values[:, 1])


def quantile(fraction: float) -> Statistic:
    """As `scoring.percentile`. It has no value unless a case lies beyond it."""

    def statistic(values: Array, weights: Array) -> Array:
        order = values[:, 0].argsort()
        ordered, counts = values[order, 0], weights[:, order].cumsum(1)
        ranks = np.round(fraction * counts[:, -1:], 9)
        below, above = (counts >= ranks).argmax(1), (counts > ranks).argmax(1)
        has_meaning = counts[:, -1] > 0 if fraction <= 0.5 else counts[:, -1] - ranks[:, 0] >= 1
        return np.where(has_meaning, (ordered[below] + ordered[above]) / 2, np.nan)

    return statistic


@dataclass(frozen=True)
class Measure:
    """`unit` is "share", "s", or empty for a plain number. A mean of shares has cases of 0 or 1."""

    label: str
    unit: str
    statistic: Statistic
    cases: Sequence[Case]

    @property
    def value(self) -> float | None:
        """None where it has no meaning."""
        return _finite(self.drawn(np.ones((1, len(self.cases))))[0])

    def drawn(self, weights: Array) -> Array:
        if not self.cases:
            return np.full(len(weights), np.nan)
        values = np.array([case.values for case in self.cases], float)
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.statistic(values, weights)


class Resampling:
    """`boundaries` has each recording's times at which one unit ends and the next begins.

    The draws are always the same, so that two runs are paired and a report can be made again.
    """

    def __init__(self, boundaries: Mapping[str, Sequence[float]]) -> None:
        self._boundaries = boundaries
        *firsts, self.units = accumulate((len(b) + 1 for b in boundaries.values()), initial=0)
        self._first_units = dict(zip(boundaries, firsts, strict=True))
        chances = np.full(self.units, 1 / self.units)
        self._counts = np.random.default_rng(0).multinomial(self.units, chances, RESAMPLES)

    def figure(self, measure: Measure) -> dict[str, Any]:
        """A share's interval is never narrower than if its cases were independent. Otherwise no
        error among twenty turns would give an interval of no width."""
        value, (low, high) = measure.value, self._interval(self._drawn(measure), measure)
        if value is None:
            low = high = None
        elif measure.unit == "share" and measure.statistic is mean:
            least, most = _wilson_interval(value, len(measure.cases))
            low, high = min(least, least if low is None else low), max(most, high or most)
        about = {"label": measure.label, "unit": measure.unit, "cases": len(measure.cases)}
        return about | _rounded(value=value, low=low, high=high)

    def difference(self, base: Measure, other: Measure) -> dict[str, Any] | None:
        """The other less the base, with both taken from the same draws."""
        if base.value is None or other.value is None:
            return None
        with np.errstate(invalid="ignore"):
            low, high = self._interval(self._drawn(other) - self._drawn(base), base, other)
        values = _rounded(value=other.value - base.value, low=low, high=high)
        return {"label": base.label, "unit": base.unit} | values

    def _units_of(self, measure: Measure) -> list[int]:
        return [
            self._first_units[name] + bisect_right(self._boundaries[name], t)
            for name, t, _ in measure.cases
        ]

    def _drawn(self, measure: Measure) -> Array:
        return measure.drawn(self._counts[:, self._units_of(measure)].astype(float))

    def _interval(self, drawn: Array, *measures: Measure) -> tuple[float | None, float | None]:
        if min(len(set(self._units_of(measure))) for measure in measures) < LEAST_UNITS:
            return None, None
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # no draw may have a value
            low, high = np.nanquantile(drawn, _TAILS, method="inverted_cdf")
        if low == high and measures[0].unit != "s":  # a fault that never came may still come
            return None, None
        return _finite(low), _finite(high)


def _wilson_interval(share: float, cases: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(_TAILS[1])
    middle = (share + z * z / (2 * cases)) / (1 + z * z / cases)
    half = z * math.sqrt(share * (1 - share) / cases + (z / (2 * cases)) ** 2) / (1 + z * z / cases)
    return max(0.0, middle - half), min(1.0, middle + half)


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _rounded(**values: float | None) -> dict[str, float | None]:
    return {name: None if value is None else round(value, 4) for name, value in values.items()}
