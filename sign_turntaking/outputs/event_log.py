"""Events as the lines of `events.jsonl`, with times in seconds from the first frame."""

from typing import Any

from sign_turntaking.core.events import Answer, Decision, Gesture, Question, Translation

Logged = Decision | Gesture | Translation | Question | Answer


def record_of(event: Logged, origin: float, latest: float) -> dict[str, Any]:
    """`latest` is the stamp of the latest frame, which a question takes."""

    def time(t: float) -> float:
        return round(t - origin, 3)

    if isinstance(event, Decision):
        turn = event.turn
        return {
            "type": "decision",
            "t": time(event.t),
            "decision": "yield" if event.yields else "hold",
            "action": event.action.name.lower(),
            "signer": turn.signer if turn else -1,
            "next_signer": -1 if event.next_signer is None else event.next_signer,
            "turn_id": turn.id if turn else 0,
            "turn_start": time(turn.start if turn else event.t),
            "turn_end": time(turn.end if turn else event.t),
            "reason": event.reason,
        }
    if isinstance(event, Question):
        about = {name: getattr(event, name) for name in ("id", "options", "prompt", "timeout_s")}
        return {"type": "question", "t": time(latest), "kind": event.kind.name.lower(), **about}
    if isinstance(event, Answer):
        about = {
            name: getattr(event, name)
            for name in ("question_id", "visit", "answer", "message", "touched")
        }
        names = {"outcome": event.outcome.name.lower(), "cause": event.cause.name.lower()}
        return {"type": "answer", "t": time(event.t), **names, **about}
    if isinstance(event, Gesture):
        return {
            "type": "gesture",
            "t": time(event.t),
            "gesture": event.gesture.name.lower(),
            "signer": event.signer,
            "start": time(event.start),
            "end": time(event.end),
            "confidence": round(event.confidence, 4),
        }
    reading = event.reading
    return {
        "type": "translation",
        "t": time(event.t),
        "signer": event.signer,
        "turn_id": event.turn_id,
        "final": event.final,
        "start": time(event.start),
        "end": time(event.end),
        "glosses": reading.glosses,
        "text": reading.text,
        "language": event.language,
        "confidence": round(reading.confidence, 4),
        "understood": reading.understood,
        "doubt": reading.doubt.name.lower(),
        "continues": event.continues,
        "alternatives": [
            {"text": other.text, "confidence": round(other.confidence, 4)}
            for other in reading.alternatives
        ],
        "signs": [
            {
                "gloss": sign.gloss,
                "start": time(sign.start),
                "end": time(sign.end),
                "confidence": round(sign.confidence, 4),
                "doubt": sign.doubt.name.lower(),
            }
            for sign in event.signs
        ],
    }
