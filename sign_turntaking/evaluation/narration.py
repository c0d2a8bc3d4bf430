"""A conversation as lines for the terminal."""

from sign_turntaking.events import Action, Decision, Event, Translation


def narrate(event: Event, origin: float) -> str | None:
    """A line for each decision that matters and each final translation."""
    if isinstance(event, Decision) and (event.turn or event.action != Action.LISTEN):
        action = "YIELD" if event.yields and event.action == Action.LISTEN else event.action.name
        return line(event.t - origin, action, event.reason)
    if isinstance(event, Translation) and event.final:
        reading = event.reading
        doubt = "" if reading.understood else ", not understood"
        said = f'"{reading.text}" ({reading.confidence:.0%}{doubt})'
        return line(event.t - origin, f"signer {event.signer}", said)
    return None


def line(t: float, who: str, text: str) -> str:
    return f"{t:7.1f} s  {who:<9} {text}"
