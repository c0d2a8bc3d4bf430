"""The moments at which a projection model is examined, found in one window's activity.

Frames count from the window's start, and intervals are half-open.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from pydantic import Field, field_validator

from sign_translation.common.settings import Settings
from training.common.config import checked_regex
from training.turntaking.data.annotations import Activity, ActivitySettings, bridged, runs

_NEITHER, _BOTH = 0, 3  # a frame's state is 1 for signer 0 plus 2 for signer 1


class EventSettings(Settings):
    """The defaults are the standard VAP protocol at 30 Hz."""

    activity: ActivitySettings = ActivitySettings()
    backchannel_glosses: str = Field(
        "",
        description="A regular expression. Such glosses are the backchannels, and take no turn. "
        "Without it, a backchannel is any brief and isolated signing.",
    )
    overlaps: bool = Field(False, description="Also find turn changes in overlap.")
    backchannels: bool = Field(False, description="Also find SHORT/LONG and backchannels.")
    turn_ends: bool = Field(False, description="Also find where turns end, answered or not.")
    pre_frames: int = Field(30, ge=1, description="One signer is alone so long before an event.")
    post_frames: int = Field(30, ge=1, description="And one so long after it.")
    min_silence_frames: int = Field(7, ge=1)
    min_context_frames: int = Field(90, ge=0)
    prediction_frames: int = Field(15, ge=1)
    delay_frames: int = Field(6, ge=0, description="How far into a pause the timed score is taken.")
    onset_frames: int = Field(6, ge=1, description="How much of an onset or overlap is scored.")
    max_backchannel_frames: int = Field(30, ge=1)
    ending_frames: int = Field(18, ge=1, description="A turn is about to end so long before.")

    _is_regex = field_validator("backchannel_glosses")(checked_regex)


class Region(NamedTuple):
    start: int
    end: int
    signer: int  # who is next, or whose onset it is


Events = dict[str, list[Region]]


def find_events(
    activity: Activity, scored_frames: int, settings: EventSettings, named: Activity | None = None
) -> Events:
    """By kind. `activity` runs past `scored_frames` by the horizon; `named` marks backchannels."""
    state = activity[0] + 2 * activity[1].astype(int)
    edges = np.flatnonzero(np.diff(state, prepend=-1, append=-1)).tolist()
    changes = [
        (before, start, end, state[before] - 1, state[end] - 1)
        for before, start, end in zip(edges[:-3], edges[1:-2], edges[2:-1], strict=True)
        if state[start] in (_NEITHER, _BOTH) and {state[before], state[end]} <= {1, 2}
    ]
    filled = activity.copy()
    for _, start, end, previous, following in changes:
        if state[start] == _NEITHER and previous == following:
            filled[previous, start:end] = True

    events: Events = defaultdict(list)
    for before, start, end, previous, following in changes:
        overlap = state[start] == _BOTH
        if not (
            settings.min_context_frames <= start < scored_frames
            and (settings.overlaps if overlap else end - start >= settings.min_silence_frames)
            and _alone(filled, previous, start - settings.pre_frames, start)
            and _alone(filled, following, end, end + settings.post_frames)
        ):
            continue
        kind, signer = "hold" if previous == following else "shift", int(following)
        if overlap:
            events[f"overlap_{kind}"].append(
                Region(start, min(end, start + settings.onset_frames), signer)
            )
            continue
        events[kind].append(Region(start, end, signer))
        if start - settings.prediction_frames >= max(before, settings.min_context_frames):
            events[f"pred_{kind}"].append(Region(start - settings.prediction_frames, start, signer))
    if settings.backchannels:
        _add_backchannels(events, filled, named, scored_frames, settings)
    if settings.turn_ends:
        _add_turn_ends(events, activity, scored_frames, settings)
    return events


def _add_turn_ends(
    events: Events, activity: Activity, scored_frames: int, settings: EventSettings
) -> None:
    """The last frames of each turn, and those before them. They need no second signer.

    A turn is over when its signer then pauses for `post_frames`. One that began before the window
    is left out, since the model has not seen its start.
    """
    for signer, own in enumerate(activity):
        for start, end in runs(bridged(own, settings.post_frames - 1)):
            ending = max(start, end - settings.ending_frames)
            if start > 0 and end <= min(scored_frames, len(own) - settings.post_frames):
                events["ending"].append(Region(ending, end, signer))
                events["going_on"].append(Region(start, ending, signer))


def _alone(activity: Activity, signer: int, start: int, end: int) -> bool:
    if start < 0 or end > activity.shape[1]:
        return False
    return bool(activity[signer, start:end].all() and not activity[1 - signer, start:end].any())


def _add_backchannels(
    events: Events,
    activity: Activity,
    named: Activity | None,
    scored_frames: int,
    settings: EventSettings,
) -> None:
    """Onsets of backchannels (short) and of turns (long), and what comes before a backchannel."""
    lead, quiet = settings.prediction_frames, 2 * settings.post_frames
    first = max(settings.min_context_frames + lead, settings.pre_frames)
    events["long"] = [
        Region(shift.end, shift.end + settings.onset_frames, shift.signer)
        for shift in events["shift"]
        if shift.end < scored_frames
    ]
    for signer in (0, 1):
        own, other = activity[signer], activity[1 - signer]
        for start, end in runs(own if named is None else named[signer]):
            before = slice(start - settings.pre_frames, start)
            listening = (
                first <= start < scored_frames and other[before].any() and not own[before].any()
            )
            brief = end - start <= settings.max_backchannel_frames and end + quiet <= len(own)
            if listening and (named is not None or (brief and not own[end : end + quiet].any())):
                events["short"].append(Region(start, start + settings.onset_frames, signer))
                events["pred_backchannel"].append(Region(start - lead, start, signer))
        anything = own if named is None else own | named[signer]
        for start in range(first, scored_frames, quiet):
            silent = not anything[start - settings.pre_frames : start + quiet].any()
            if silent and other[start - lead : start].all():
                events["pred_no_backchannel"].append(Region(start - lead, start, signer))
