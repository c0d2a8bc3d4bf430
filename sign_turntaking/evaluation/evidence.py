"""Whether recordings hold enough to show that quicker settings are safe."""

import math
from dataclasses import dataclass

_RISK = 0.05  # of passing a setting whose true error rate is above the target
PAUSES_NEEDED = 10


@dataclass(frozen=True)
class Evidence:
    """Only a pause can be taken for the end of a turn, so turns without any show nothing."""

    turns: int
    pauses: int  # within turns
    target_rate: float

    @property
    def more_turns(self) -> int | None:
        """How many are lacking, even if none of them goes wrong. None: no number would do."""
        if self.target_rate == 0:
            return None
        if self.target_rate == 1:
            return 0
        needed = math.ceil(math.log(_RISK) / math.log1p(-self.target_rate))
        return max(0, needed - self.turns)

    @property
    def more_pauses(self) -> int:
        return max(0, PAUSES_NEEDED - self.pauses)

    def supports(self, errors: int) -> bool:
        """A one-sided binomial test that a setting with so many errors keeps within the target."""
        if self.more_pauses or self.more_turns != 0:
            return False
        if self.target_rate == 1:
            return True
        return sum(self._chance_of(count) for count in range(errors + 1)) <= _RISK

    def advice(self) -> str:
        """What to record before quicker settings can be offered. Empty if nothing is lacking."""
        if self.more_turns is None:
            return "No number of turns can show a rate of 0, so nothing quicker is offered."
        counts = {"turns": self.more_turns, "pauses within turns": self.more_pauses}
        lacking = [f"{count} more {what}" for what, count in counts.items() if count]
        return f"Quicker settings need at least {' and '.join(lacking)}." if lacking else ""

    def _chance_of(self, errors: int) -> float:
        """At exactly the target rate. In logarithms, since the number of ways can be huge."""
        log_ways = math.log(math.comb(self.turns, errors))
        log_wrong = errors * math.log(self.target_rate)
        log_right = (self.turns - errors) * math.log1p(-self.target_rate)
        return math.exp(log_ways + log_wrong + log_right)
