"""A day's trial: what `evaluate` and the bag's writer take for one hour, and for many."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import Decision, Event, Input, Question, QuestionKind
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.outputs.provenance import provenance
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings import bag_writer
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.recordings.sources import open_recording
from test.support.browser import browser_page

_WORDS = ("help", "student", "again", "yes")  # the demo's
_STAMPS = ("t", "start", "end")
_IDS = ("id", "visit", "question_id", "turn_id", "continues")
_PERIOD_S = 200  # from one visit of 20 s to the next
_HASTE = 350  # about so much faster than life is the bag written, so its files are to end sooner


def one_hour() -> dict[str, float]:
    return _measure(1)


def ten_hours() -> dict[str, float]:
    return _measure(10)


def _measure(hours: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        bag, out = Path(scratch, "day"), Path(scratch, "out")
        written = compose(bag, round(hours * 3600 / _PERIOD_S))
        figures = _watch(["evaluate", str(bag), "--out", str(out)])
        return written | figures | open_page(out / "report.html")


def open_page(report: Path) -> dict[str, float]:
    """Its size, and how long Chromium takes to show its first moment."""
    with browser_page() as page:
        began = time.monotonic()
        page.goto(report.as_uri())
        page.locator("#panel dd").first.wait_for()
        return {"page_mb": report.stat().st_size / 1e6, "page_opens_s": time.monotonic() - began}


def compose(bag: Path, visits: int) -> dict[str, float]:
    """The demo's visitor answers four questions and leaves, again and again.

    The recorded outputs are those of one visit, repeated. The reference has the turns that were
    found, with the true words. It gives the bag's size, and how far the memory grew.
    """
    settings = PipelineSettings()
    visit = _one_visit(settings)
    turns = [e.turn for e in visit if isinstance(e, Decision) and e.completes_turn and e.turn]
    spans, resident_mb = [], []
    quick = {name: getattr(bag_writer, name) / _HASTE for name in ("SYNC_S", "MAX_FILE_S")}
    about = provenance(settings)
    with patch.multiple(bag_writer, **quick), closing(BagWriter(bag, about)) as writer:
        for number in range(visits):
            for event in visit:
                writer.write(_later(event, number))
            for turn, word in zip(_later(tuple(turns), number), _WORDS, strict=True):
                spans.append(Span(round(turn.start * 1000), round(turn.end * 1000) - 100, word))
            resident_mb.append(psutil.Process().memory_info().rss / 1e6)
    tier = Tier(tuple(spans))
    write_elan(bag.with_suffix(".eaf"), {"turn_A": tier, "text_A": tier})
    return {
        "bag_mb": sum(file.stat().st_size for file in bag.iterdir()) / 1e6,
        "files": len(list(bag.glob("*.mcap"))),
        "writer_growth_mb": max(resident_mb) - resident_mb[0],
    }


def _one_visit(settings: PipelineSettings) -> list[Event]:
    """Each question is asked as the one before it is answered."""
    pipeline, events, asked = Pipeline(settings), list[Event](), 0
    for frame in _frames():
        events += pipeline.push(frame)
        if asked < len(_WORDS) and not pipeline.conversation.questions.open:
            asked += 1
            question = Question(QuestionKind.CHOICE, _WORDS, f"Question {asked}?", timeout_s=20)
            events += pipeline.push(question)
    return events


def _frames() -> Iterator[Input]:
    seen = [item for item in open_recording([DEMO_BAG]) if isinstance(item, Frame)]
    for index in range(_PERIOD_S * RATE_HZ):
        signers = seen[min(index, len(seen) - 1)].signers if index < _PERIOD_S * 3 else ()
        yield Frame(index / RATE_HZ, seen[0].size, signers)


def _later(value: Any, visits: int) -> Any:
    """An event as it is so many visits later. The signer keeps their id."""
    if isinstance(value, Frame):
        return replace(value, t=value.t + visits * _PERIOD_S)
    if type(value) is tuple:
        return tuple(_later(each, visits) for each in value)
    if not is_dataclass(value) or isinstance(value, type) or hasattr(value, "p_signing"):
        return value
    values = {field.name: _later(getattr(value, field.name), visits) for field in fields(value)}
    values |= {name: values[name] + visits * _PERIOD_S for name in _STAMPS if name in values}
    values |= {name: values[name] + visits * 100 for name in _IDS if values.get(name)}
    return replace(value, **values)


def _watch(arguments: list[str]) -> dict[str, float]:
    """The time and the memory of a command with all its processes."""
    began, peak = time.monotonic(), 0
    program = Path(sys.executable).with_name("sign-turntaking")
    process = psutil.Popen([program, *arguments], stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.5)
    _, status, usage = ended
    if status:
        raise RuntimeError("the command failed")
    cpu_s = usage.ru_utime + usage.ru_stime
    return {"wall_s": time.monotonic() - began, "cpu_s": cpu_s, "peak_mb": peak / 1e6}
