"""How often homonyms occur in the test clips, and what each model makes of each sense."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sign_translation.homonyms import Homonyms, key
from training.common.result_tables import Row, write_table
from training.translation.significance import Outputs

_NEITHER = "(neither)"


def write_homonyms(
    folder: Path, variants: Mapping[str, tuple[Mapping[str, Sequence[str]], Sequence[Outputs]]]
) -> None:
    """`variants` holds each one's list of homonyms, and its outputs for each seed."""
    totals: list[Row] = []
    senses: list[Row] = []
    for variant, (forms, runs) in variants.items():
        homonyms = Homonyms(forms)
        found = [[list(outcomes(homonyms, r["meant"], r["said"])) for r in run] for run in runs]
        read_as: dict[str, Counter[str]] = defaultdict(Counter)
        for sense, outcome in (pair for run in found for clip in run for pair in clip):
            read_as[sense][outcome] += 1
        count = sum(each.total() for each in read_as.values())
        right = sum(each[sense] for sense, each in read_as.items())
        totals.append(
            {
                "Model": variant,
                "Test clips": len(found[0]),
                "With a homonym": sum(map(bool, found[0])),
                "Homonyms per clip": count / len(runs) / len(found[0]),
                "Right sense %": 100 * right / count if count else None,
            }
        )
        for sense, each in sorted(read_as.items()):
            wrong = (
                f"{other} {n / len(runs):g}" for other, n in each.most_common() if other != sense
            )
            senses.append(
                {
                    "Model": variant,
                    "Sense": sense,
                    "Occurrences": each.total() // len(runs),
                    "Right %": 100 * each[sense] / each.total(),
                    "Taken for": ", ".join(wrong),
                }
            )
    if variants:
        write_table(folder / "homonyms", "Homonyms in the test clips", totals)
        write_table(folder / "senses", "Each sense and its confusions, as means over seeds", senses)


def outcomes(homonyms: Homonyms, meant: str, said: str) -> Iterator[tuple[str, str]]:
    """Each homonym that was meant, with the sense that was said. A word said counts once."""
    wanted, offered = (Counter(map(key, line.split())) for line in (meant, said))
    spare = offered - wanted
    for sense in filter(homonyms.others, wanted):
        yield from [(sense, sense)] * min(wanted[sense], offered[sense])
        for _ in range(wanted[sense] - offered[sense]):
            other = next((o for o in map(key, homonyms.others(sense)) if spare[o] > 0), _NEITHER)
            spare[other] -= 1
            yield sense, other
