"""A conversation as lines for the terminal."""

from sign_translation.reading import Reading
from sign_turntaking.core.events import (
    Action,
    Answer,
    Decision,
    Event,
    Floor,
    Framing,
    Gesture,
    Outcome,
    Translation,
)

_ADVICE = {
    Framing.TOO_CLOSE: "too close: the person should step back",
    Framing.TOO_FAR: "too far: the person should come closer",
    Framing.HANDS_CUT_OFF: "hands cut off: the person should move to the middle of the picture",
    Framing.TOO_DARK: "too dark: turn on a light",
    Framing.NOT_UPRIGHT: "the person is not upright: the camera is tilted or upside down",
    Framing.HANDS_UNREADABLE: "hands unreadable: gloves, blur, or somebody in the way",
}


class FramingNotes:
    """A line each time that the framing turns poor, or poor in another way."""

    def __init__(self) -> None:
        self._framing = Framing.NOBODY

    def note(self, event: Event, origin: float) -> str | None:
        if not isinstance(event, Floor) or event.framing == self._framing:
            return None
        self._framing = event.framing
        advice = _ADVICE.get(event.framing)
        return line(event.t - origin, "framing", advice) if advice else None


def narrate(event: Event, origin: float, *, ending: bool = False) -> str | None:
    """A line for each decision that matters, each gesture and each final translation.

    A turn that the input's `ending` cuts short has no final one, so its utterance gets a line.
    """
    if isinstance(event, Decision) and (event.turn or event.action != Action.LISTEN):
        return line(event.t - origin, event.verb, event.reason)
    if isinstance(event, Gesture):
        name = event.gesture.name.lower() + ("" if event.looking else ", not at the robot")
        return line(event.t - origin, f"signer {event.signer}", f"({name})")
    if isinstance(event, Answer) and event.outcome in (Outcome.NO_ANSWER, Outcome.PERSON_LEFT):
        return line(event.t - origin, "no answer", event.message)
    if not isinstance(event, Translation):
        return None
    if event.is_verdict:
        return line(event.t - origin, f"signer {event.signer}", _quote(event.reading))
    if ending:
        text = f"{_quote(event.reading)}, and the recording ends within the turn"
        return line(event.t - origin, f"signer {event.signer}", text)
    return None


def _quote(reading: Reading) -> str:
    cause = reading.doubt.name.lower().replace("_", " ")
    doubt = "" if reading.understood else f", not understood: {cause}"
    slots = "".join(f" {slot.name}={slot.option or '?'}" for slot in reading.slots)
    return f'"{reading.text}" ({reading.confidence:.0%}{doubt}){slots}'


def line(t: float, who: str, text: str) -> str:
    return f"{t:7.1f} s  {who:<9} {text}"
