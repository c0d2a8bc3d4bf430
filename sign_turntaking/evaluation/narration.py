"""A conversation as lines for the terminal."""

from sign_turntaking.events import Action, Decision, Event, Translation


def narrate(event: Event, origin: float, *, ending: bool = False) -> str | None:
    """A line for each decision that matters and each final translation.

    At the input's `ending` no final one will come, so an utterance gets a line too.
    """
    if isinstance(event, Decision) and (event.turn or event.action != Action.LISTEN):
        action = "YIELD" if event.yields and event.action == Action.LISTEN else event.action.name
        return line(event.t - origin, action, event.reason)
    if isinstance(event, Translation) and (event.final or ending):
        reading = event.reading
        doubt = "" if reading.understood else ", not understood"
        said = f'"{reading.text}" ({reading.confidence:.0%}{doubt})'
        said += "" if event.final else ", and the recording ends within the turn"
        return line(event.t - origin, f"signer {event.signer}", said)
    return None


def line(t: float, who: str, text: str) -> str:
    return f"{t:7.1f} s  {who:<9} {text}"
