"""What `scores.json` says of the runs, and of a replay's turns and words in short."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise
from statistics import median_high
from typing import Any

from sign_translation.sentences.metrics import text_scores, word_error_rate
from sign_turntaking.evaluation.comparison import compare, resampling_of
from sign_turntaking.evaluation.exchanges import Topic
from sign_turntaking.evaluation.intervals import LEAST_UNITS, Resampling
from sign_turntaking.evaluation.measures import Measures, measures_of, of_pauses, of_questions
from sign_turntaking.evaluation.quotes import NOTHING, JudgedAnswer
from sign_turntaking.evaluation.scoring import Outcome
from sign_turntaking.evaluation.trials import Run, Trial

_MOST_TOPICS = 50  # prompts that a program makes up may never repeat


def of_runs(runs: Sequence[Run]) -> dict[str, Any]:
    """Each run, and each against the one before."""
    return {
        "runs": list(map(_of_run, runs)),
        "comparisons": [compare(base, other) for base, other in pairwise(runs)],
    }


def _of_run(run: Run) -> dict[str, Any]:
    trials, resampling = run.trials, resampling_of(run.trials)
    figures = {name: _figures(each, resampling) for name, each in measures_of(trials).items()}
    topics = Counter(exchange.topic for trial in trials for exchange in trial.exchanges)
    return {
        "name": run.name,
        "recordings": [
            {"name": trial.name, "seconds": round(trial.transcript.seconds, 3), **trial.about}
            for trial in trials
        ],
        "resampled": {
            "units": resampling.units,
            "of": "visits" if resampling.units > len(trials) else "recordings",
            "needed": LEAST_UNITS,
        },
        "figures": {subject: each for subject, each in figures.items() if each},
        "asked_again_for": _reasons(trials),
        "questions": [
            topic._asdict()
            | {"asked": count, "asked_again_for": _reasons(trials, topic)}
            | {"figures": _figures(of_questions(trials, topic), resampling)}
            for topic, count in topics.most_common(_MOST_TOPICS)
        ],
        "confusions": list(_confusions(trials)),
        "errors": [{"recording": trial.name} | each for trial in trials for each in _errors(trial)],
    }


def _figures(measures: Measures, resampling: Resampling) -> dict[str, Any]:
    """Those that have a meaning."""
    figures = {name: resampling.figure(measure) for name, measure in measures.items()}
    return {name: figure for name, figure in figures.items() if figure["value"] is not None}


def _reasons(trials: Sequence[Trial], topic: Topic | None = None) -> dict[str, int]:
    exchanges = (e for trial in trials for e in trial.exchanges if topic in (None, e.topic))
    return dict(Counter(why for each in exchanges for why in each.asked_again_for).most_common())


def _errors(trial: Trial) -> list[dict[str, Any]]:
    return [asdict(fault) | {"t": round(fault.t, 3)} for fault in trial.faults]


def _confusions(trials: Sequence[Trial]) -> Iterator[dict[str, Any]]:
    """Each way in which a signed answer went wrong or was lost, the commonest first."""
    alike: dict[tuple[Any, ...], list[tuple[str, JudgedAnswer]]] = defaultdict(list)
    for trial in trials:
        for answer in (each for each in trial.answers if not each.is_right):
            alike[answer.topic, answer.meant, answer.taken, answer.doubt].append(
                (trial.name, answer)
            )
    for cases in sorted(alike.values(), key=len, reverse=True):
        answer = cases[0][1]
        yield {
            "prompt": answer.topic.prompt,
            "meant": " ".join(answer.meant),
            "taken": " ".join(answer.taken),
            "doubt": answer.doubt,
            "count": len(cases),
            "advice": _advice(answer),
            "moments": [{"recording": name, "t": round(each.t, 3)} for name, each in cases],
        }


def _advice(answer: JudgedAnswer) -> str:
    meant, taken = " ".join(answer.meant), " ".join(answer.taken)
    if meant == NOTHING:
        return "Nobody signed. Confirm this answer before acting on it."
    if answer.doubt == "unseen":
        return "The hands were not seen. Check the camera's place and the light."
    if answer.topic.kind in ("spelling", "number"):
        return "Give a list of names or a range, and read the answer back."
    if not answer.is_an_option:
        return (
            f'Visitors sign "{meant}". Make it an option or a wording of one, or reword the prompt.'
        )
    if taken:
        return f'Teach "{meant}" from this recording, or give it or "{taken}" another sign.'
    return f'Teach "{meant}" from this recording.'


def in_short(trials: Sequence[Trial]) -> dict[str, Any]:
    """Of those that have a reference, without intervals."""
    trials = [trial for trial in trials if trial.reference]
    pauses = of_pauses(trials)
    shifts = sum(case.values[0] for case in pauses["balanced_accuracy"].cases)
    values = {name: measure.value for name, measure in pauses.items()}
    return {
        **Outcome.of_all(trial.outcome for trial in trials).summary(),
        "shift_hold": {
            "shifts": shifts,
            "holds": len(pauses["balanced_accuracy"].cases) - shifts,
            **{name: value and round(value, 4) for name, value in values.items()},
        },
        "translation": _of_words(trials),
        "recordings": list(map(_of_recording, trials)),
    }


def _of_words(trials: Sequence[Trial]) -> dict[str, Any] | None:
    """BLEU has no meaning if most references have fewer words than its order."""
    quotes = [quote for trial in trials for quote in trial.quotes]
    if not quotes:
        return None
    hypotheses, targets = [each.hypothesis for each in quotes], [each.target for each in quotes]
    scores = {"wer": word_error_rate(hypotheses, targets), **text_scores(hypotheses, targets)}
    usual = median_high(len(target.split()) for target in targets)
    return {
        "turns": len(quotes),
        "right": sum(quote.is_right for quote in quotes),
        "understood": sum(quote.understood for quote in quotes),
        "misquoted": sum(quote.is_misquote for quote in quotes),
        **{name: round(value, 2) for name, value in scores.items()},
        **{f"bleu{order}": None for order in range(usual + 1, 5)},
    }


def _of_recording(trial: Trial) -> dict[str, Any]:
    transcript = trial.transcript
    return {
        "name": trial.name,
        "seconds": round(transcript.seconds, 3),
        **trial.outcome.summary(),
        "errors": _errors(trial),
        "decisions": [
            {
                "t": round(d.t - transcript.origin, 3),
                "action": d.action.name.lower(),
                "yield": d.yields,
            }
            for d in transcript.decisions
        ],
    }
