"""The folder that a run leaves behind. Its times are seconds from the first frame."""

import json
import os
from contextlib import ExitStack
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Any

from sign_translation.common.atomic import atomic_write, errors_naming, write_json
from sign_translation.common.errors import InputError
from sign_turntaking.core.events import (
    Answer,
    Decision,
    Event,
    Floor,
    Gesture,
    Question,
    Translation,
    Turn,
)
from sign_turntaking.core.privacy import NameFilter
from sign_turntaking.outputs.dialogue_tiers import dialogue_tiers
from sign_turntaking.outputs.timeline import timeline_picture
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.recordings.bag_writer import BagWriter
from sign_turntaking.recordings.elan import write_elan
from sign_turntaking.recordings.tiers import DRAFT_PROPERTY, fingerprint

FORMAT_VERSION = 1
OVERLAY = "overlay.mp4"
_EVENTS = "events.jsonl"
_NAMES = (_EVENTS, "summary.json", "annotations.eaf", "timeline.png", "bag", OVERLAY)
Logged = Decision | Floor | Gesture | Translation | Question | Answer


def check_unused(folder: Path, names: tuple[str, ...] = _NAMES) -> None:
    for name in names:
        if (folder / name).exists():
            raise InputError(f"{folder}: already holds {name}; remove it or name another folder")


class Results(ExitStack):
    """Writes as events come, and completes the files on leaving, also after an interruption.

    `about` holds the parameters and the models' hashes. `media` is what the ELAN file links to.
    """

    def __init__(self, folder: Path, about: dict[str, Any], media: list[Path]) -> None:
        super().__init__()
        check_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.transcript = Transcript(about["parameters"]["mode"])
        self._folder, self._about, self._media = folder, about, media
        self._names = NameFilter(share_names=about["parameters"].get("share_names", False))
        self._looking: int | None = None  # the partner, while they face the robot
        self.callback(self._write_summaries)
        self._bag = BagWriter(folder / "bag", about)
        self.callback(self._bag.close)
        (folder / _EVENTS).touch()

    def add(self, event: Event) -> Event:
        """Gives the event as it is stored, which is without a list of names."""
        event = self._names.public(event)
        self.transcript.add(event)
        self._bag.write(event)
        if isinstance(event, Logged) and self._is_news(event):
            record = _record_of(event, self.transcript.origin, self.transcript.frame.t)
            _append(self._folder / _EVENTS, json.dumps(record, ensure_ascii=False))
        return event

    def _is_news(self, event: Logged) -> bool:
        """A question's end is told by its answer, and who has the floor by the decisions."""
        if isinstance(event, Floor):
            before, self._looking = self._looking, event.partner if event.looking else None
            return self._looking != before
        return event.is_open if isinstance(event, Question) else True

    def _write_summaries(self) -> None:
        transcript = self.transcript
        summary = {
            "format_version": FORMAT_VERSION,
            "frames": transcript.frames,
            "seconds": round(transcript.seconds, 3),
            "signers": len(transcript.signer_ids),
            "turns": len(transcript.turns),
            **self._about,
        }
        write_json(self._folder / "summary.json", summary)
        tiers = transcript.tiers() | dialogue_tiers(transcript)
        properties = {DRAFT_PROPERTY: fingerprint(tiers)}
        write_elan(self._folder / "annotations.eaf", tiers, self._media, properties)
        with atomic_write(self._folder / "timeline.png") as temporary:
            timeline_picture(transcript).save(temporary)


def _append(path: Path, line: str) -> None:
    """The whole line or none of it."""
    size = path.stat().st_size
    try:
        with errors_naming(path), path.open("a", encoding="utf-8") as file:
            file.write(line + "\n")
    except OSError:
        os.truncate(path, size)
        raise


def question_record(question: Question) -> dict[str, Any]:
    """What it allows as its answer."""
    whole = asdict(question)
    parts = {name: whole[name] for name in ("options", "slots", "labels", "range")}
    return {"kind": question.kind.name.lower(), **parts}


def _record_of(event: Logged, origin: float, latest: float) -> dict[str, Any]:
    """A line of `events.jsonl`. A question takes the stamp of the `latest` frame."""

    def time(t: float) -> float:
        return round(t - origin, 3)

    def plain(name: str, value: Any) -> Any:
        if isinstance(value, Enum):
            return value.name.lower()
        if name in ("start", "end"):
            return time(value)
        if name == "slots":
            return [fields(slot, "name", "option", "confidence", "doubt") for slot in value]
        return round(value, 4) if name == "confidence" else value

    def fields(source: object, *names: str) -> dict[str, Any]:
        return {name: plain(name, getattr(source, name)) for name in names}

    t = latest if isinstance(event, Question) else event.t
    record = {"type": type(event).__name__.lower(), "t": time(t)}
    if isinstance(event, Question):
        return (
            record
            | question_record(event)
            | fields(event, "id", "prompt", "timeout_s", "touch_only")
        )
    if isinstance(event, Answer):
        names = ("outcome", "cause", "question_id", "visit", "answer", "message", "touched")
        return record | fields(event, *names, "slots", "touch_only")
    if isinstance(event, Floor):
        return record | {"type": "looking"} | fields(event, "visit", "looking")
    if isinstance(event, Gesture):
        return record | fields(event, "gesture", "signer", "start", "end", "confidence", "looking")
    if isinstance(event, Decision):
        turn = event.turn or Turn(id=0, signer=-1, start=t, end=t)
        return record | {
            "decision": "yield" if event.yields else "hold",
            "action": event.action.name.lower(),
            "signer": turn.signer,
            "next_signer": -1 if event.next_signer is None else event.next_signer,
            "turn_id": turn.id,
            "turn_start": time(turn.start),
            "turn_end": time(turn.end),
            "reason": event.reason,
        }
    reading = event.reading
    return record | {
        **fields(event, "signer", "turn_id", "final", "start", "end"),
        **fields(reading, "glosses", "text"),
        "language": event.language,
        **fields(reading, "confidence", "understood", "doubt", "slots"),
        "continues": event.continues,
        "alternatives": [fields(each, "text", "confidence") for each in reading.alternatives],
        "signs": [fields(s, "gloss", "start", "end", "confidence", "doubt") for s in event.signs],
    }
