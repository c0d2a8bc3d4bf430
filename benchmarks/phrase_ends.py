"""When the robot claims CopyCat's phrases under a menu that they answer.

Each figure stands beside that of the same policy on the same frames without the reading.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.phrases import choice, converse, menu_for, pipeline
from benchmarks.questions import other_words, rate, recogniser
from benchmarks.setups import Setup, spread
from sign_translation.inputs.utterance import RATE_HZ
from sign_turntaking.core.events import Action, Decision
from sign_turntaking.parameters import PolicySettings
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.turns.participant import PolicyInput
from test.support import copycat

_SETUPS = {
    "with_reading": Setup(PolicySettings()),
    "without": Setup(PolicySettings(), reads=False),
}
_PAUSES_S, _HOLD_S = (1.0, 3.0), 6.0
_UP = 0.8  # the depth of a wrist that is well above the rest line
_BEFORE_THE_LAST_SIGN = 0.5  # of the phrase's raised frames
_SETTLED_FRAMES = 6  # before the hands leave the last sign's height


def delay(model: str = "asl", split: str = "test", step: int = 1) -> dict[str, Any]:
    """From the higher wrist's last sinking past the rest line. A claim before the hands were last
    well above it is a cut-off. Each has its reason, and the share of its last second in which the
    set's tracker had lost the higher hand."""
    rng, delays = np.random.default_rng(0), defaultdict(list)
    cut_offs: dict[str, list[tuple[str, float]]] = {name: [] for name in _SETUPS}
    for phrase in copycat.phrases(split, step):
        signed_s, sank_s = (copycat.last_above(phrase.hands, each) for each in (_UP, REST_DEPTH))
        for name, claim in _claims(model, phrase.hands, menu_for(phrase, model, rng)).items():
            if claim.t < signed_s:
                cut_offs[name].append((claim.reason, phrase.lost_share_before(claim.t)))
            else:
                delays[name].append(claim.t - sank_s)
    return {"delay": {name: spread(each) for name, each in delays.items()}, "cut_offs": cut_offs}


def pauses(model: str = "asl", split: str = "test", step: int = 2) -> dict[str, Any]:
    """Composed: the hands freeze while they are up, somewhere in the phrase's first half. The last
    sign answers."""
    rng, cut_offs = np.random.default_rng(0), defaultdict(list)
    for hands, options in _answered_last(model, split, step):
        raised = _raised_frames(hands)
        at = raised[round(rng.uniform(0.2, _BEFORE_THE_LAST_SIGN) * len(raised))]
        pause = np.repeat(hands[at : at + 1], round(rng.uniform(*_PAUSES_S) * RATE_HZ), 0)
        hands = np.concatenate([hands[:at], pause, hands[at:]])
        for name, claim in _claims(model, hands, options).items():
            cut_offs[name].append(claim.t < copycat.last_above(hands, _UP))
    return {name: rate(each) for name, each in cut_offs.items()}


def held(model: str = "asl", split: str = "test", step: int = 3) -> dict[str, Any]:
    """Composed: the hands freeze at the end of the last sign, which answers."""
    delays = defaultdict(list)
    for hands, options in _answered_last(model, split, step):
        at = _raised_frames(hands)[-1] - _SETTLED_FRAMES
        hold = np.repeat(hands[at : at + 1], round(_HOLD_S * RATE_HZ), 0)
        for name, claim in _claims(model, np.concatenate([hands[:at], hold]), options).items():
            if claim.t >= copycat.time_of(at):
                delays[name].append(claim.t - copycat.time_of(at))
    return {name: spread(each) for name, each in delays.items()}


def _answered_last(model: str, split: str, step: int) -> list[tuple[copycat.Hands, list[str]]]:
    words, rng = recogniser(model).words, np.random.default_rng(0)
    return [
        (phrase.hands, [phrase.words[-1], *other_words(words, phrase.words, 4, rng)])
        for phrase in copycat.phrases(split, step)
        if phrase.words[-1] in words and len(_raised_frames(phrase.hands)) > 2 * _SETTLED_FRAMES
    ]


def _raised_frames(hands: copycat.Hands) -> Sequence[int]:
    return np.flatnonzero(hands[:, :, 0, 1].min(1) < _UP).tolist()


def _claims(model: str, hands: copycat.Hands, options: Sequence[str]) -> dict[str, Decision]:
    """Each setup's first."""
    inputs: list[PolicyInput] = []
    pipeline(model).conversation.on_policy_input = inputs.append
    converse(model, copycat.filmed([hands]), choice(*options))
    never = Decision(math.inf, Action.CLAIM, "never")
    return {
        name: [*setup.decide(inputs, Action.CLAIM), never][0] for name, setup in _SETUPS.items()
    }
