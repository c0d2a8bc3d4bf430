"""The turns, questions and visits of all runs as CSV files. Times are from a recording's start."""

import csv
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from sign_translation.common.atomic import atomic_write
from sign_turntaking.core.events import Action, Decision, Translation
from sign_turntaking.core.spreadsheets import as_text
from sign_turntaking.evaluation.quotes import overlapping
from sign_turntaking.evaluation.scoring import JudgedTurn
from sign_turntaking.evaluation.trials import Run, Trial

Row = Sequence[Any]


def _turns(trial: Trial) -> Iterator[Row]:
    """Each turn that the robot closed, and each of the reference's in which it saw none."""
    transcript, origin = trial.transcript, trial.transcript.origin
    finals = {each.turn_id: each for each in transcript.translations if each.final}
    unmet = {(turn.signer, turn.span): turn for turn in trial.outcome.judged}
    judged, rows = dict(unmet), list[Row]()
    for decision in transcript.decisions:
        if not decision.turn or not (decision.completes_turn or decision.action == Action.REPAIR):
            continue
        signer = transcript.names[decision.turn.signer]
        start, end = decision.turn.start - origin, decision.turn.end - origin
        spans = overlapping(trial.turns.get(signer, ()), start, end)
        for span in spans:
            unmet.pop((signer, span), None)
        own = _own(decision, finals.get(decision.turn.id), origin)
        rows.append((start, signer, *own, *_true(judged[signer, spans[-1]] if spans else None)))
    rows += [(turn.span.start_s, turn.signer, *[None] * 9, *_true(turn)) for turn in unmet.values()]
    for start, *row in sorted(rows, key=lambda row: row[0]):
        index = bisect_left(trial.visits, start, key=lambda visit: visit.end)
        visits = trial.visits[index : index + 1]
        yield next((visit.number for visit in visits if visit.start - 1 <= start), None), *row


def _own(decision: Decision, final: Translation | None, origin: float) -> Row:
    assert decision.turn is not None
    times = (decision.turn.start - origin, decision.turn.end - origin, decision.t - origin)
    if final is None:
        return *times, decision.verb, decision.reason, None, None, None, None
    reading = final.reading
    words = (reading.text, reading.confidence, reading.understood, reading.doubt.name.lower())
    return *times, decision.verb, decision.reason, *words


def _true(turn: JudgedTurn | None) -> Row:
    if turn is None:
        return (None,) * 6
    span, is_missed = turn.span, turn.delay_s == math.inf
    delay_s = None if is_missed else turn.delay_s
    return span.start_s, span.end_s, span.text, delay_s, turn.is_cut_off, is_missed


def _questions(trial: Trial) -> Iterator[Row]:
    judged = {each.attempt.answer: each for each in trial.answers}
    numbers = {visit.id: visit.number for visit in trial.visits}
    for exchange in trial.exchanges:
        last = exchange.attempts[-1]
        verdict = judged.get(last.answer)
        yield (
            numbers.get(exchange.visit),
            exchange.topic.prompt,
            exchange.topic.kind,
            ", ".join(exchange.topic.options),
            exchange.start,
            exchange.end,
            exchange.ending.value,
            last.answer.answer,
            exchange.is_by_touch,
            len(exchange.attempts),
            ", ".join(exchange.asked_again_for),
            verdict and " ".join(verdict.meant),
            verdict and verdict.is_right,
        )


def _visits(trial: Trial) -> Iterator[Row]:
    for visit in trial.visits:
        answered = [each for each in visit.exchanges if each.is_settled]
        counts = (len(visit.exchanges), len(answered), sum(each.is_by_touch for each in answered))
        yield visit.number, visit.start, visit.end, visit.end - visit.start, visit.ending, *counts


_TABLES: dict[str, tuple[str, Callable[[Trial], Iterator[Row]]]] = {
    "turns.csv": (
        "visit signer start_s end_s decided_s decision reason text confidence understood doubt "
        "reference_start_s reference_end_s reference_text delay_s cut_off missed",
        _turns,
    ),
    "questions.csv": (
        "visit prompt kind options start_s end_s ending answer by_touch tries asked_again_for "
        "reference_answer right",
        _questions,
    ),
    "visits.csv": ("visit start_s end_s length_s ending questions answered by_touch", _visits),
}
NAMES = tuple(_TABLES)


def write_tables(folder: Path, runs: Sequence[Run]) -> None:
    """With the mark by which spreadsheets know UTF-8."""
    for name, (columns, rows_of) in _TABLES.items():
        with (
            atomic_write(folder / name) as temporary,
            temporary.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            writer = csv.writer(file)
            writer.writerow(["run", "recording", *columns.split()])
            for run in runs:
                for trial in run.trials:
                    rows = ((run.name, trial.name, *row) for row in rows_of(trial))
                    writer.writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return int(value)
    return round(value, 3) if isinstance(value, float) else as_text(value)
