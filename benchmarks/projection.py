"""What a projection model is worth that has learned one's own desk, here CopyCat's phrases.

The recordings and the models stay in the config's folders, so a second run only measures.
"""

import math
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from sign_translation.common.atomic import atomic_write
from sign_turntaking.conversation.conversation import Conversation
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Action, SignerPrediction
from sign_turntaking.core.keypoints import Signer
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.parameters import PipelineSettings, PolicySettings
from sign_turntaking.perception.depths import HANGING_DEPTH, REST_DEPTH
from sign_turntaking.perception.scene import Scene
from sign_turntaking.turns.participant import PolicyInput
from sign_turntaking.turns.policy import Policy
from sign_turntaking.turns.projection.model import ProjectionModel
from sign_turntaking.turns.projection.posture import SPEED_FRAMES
from sign_turntaking.turns.projection.projector import Channel, Projector
from sign_turntaking.turns.stage import ProjectionStage
from test.support import desk
from test.support.desk import Phrase
from training.experiments import Experiment
from training.turntaking.tallies import count_wins
from training.turntaking.tasks import p_ending

Array = NDArray[Any]
Scores = Mapping[str, Sequence[Array]]  # by predictor, for each frame of each phrase

_CONFIG = Path("training/configs/copycat_turns.yaml")
_FEW_RECORDINGS = 10
_SOON_FRAMES = 18  # 600 ms
_REST_FRAMES = 45
_RESAMPLES = 1000
_CUT_OFF_SHARES = (0.01, 0.02, 0.05)

_NO_EXTRA = {"long_turn_extra_s": 0, "max_own_pause_s": 0}
# The timeouts are those that `balanced` has after a long turn.
_PROMPT = _NO_EXTRA | {"min_rest_s": 0, "rest_timeout_s": 1.4, "hold_timeout_s": 4.4}
_THRESHOLD_SWEEP = [
    PolicySettings(**_PROMPT | {"lowering_threshold": threshold, "rest_threshold": threshold})
    for threshold in (0.003, 0.01, 0.03, 0.06, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)
]
_TIMER_SWEEP = [
    PolicySettings(**_PROMPT | {"policy": "timer", "rest_timeout_s": wait_s})
    for wait_s in (0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.4)
]


def measure(split: str = "test") -> dict[str, Any]:
    """Every interval is from the same resamples of the phrases, so differences are paired."""
    phrases = desk.phrases(split)
    ending, more = _baselines(desk.phrases("train"), phrases)
    for name, folder in _models().items():
        model = ProjectionModel.load(folder, mode="robot")
        predictions = [_predictions(model, phrase) for phrase in phrases]
        ending[name] = [p_ending(np.array([p.bins for p in each])) for each in predictions]
        if name in ("bundled", "trained"):
            more[name] = [np.array([p.p_more for p in each]) for each in predictions]
    count = len(phrases)
    draws = np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
    draws = np.vstack([np.arange(count), draws])  # the first is the sample itself
    return {
        "phrases": count,
        "auc while the hands are up": _aucs(phrases, ending, [p.is_down for p in phrases], draws),
        "auc before they fall": _aucs(phrases, ending, [p.falls for p in phrases], draws),
        **_decisions(phrases, more, draws),
    }


def _models() -> dict[str, Path]:
    """As `python -m training train` makes them."""
    whole = Experiment.read(_CONFIG, [])
    few = [f"corpus.limit={_FEW_RECORDINGS}", f"out={whole.config.out}_few"]
    experiments = {"trained": whole, "trained on few": Experiment.read(_CONFIG, few)}
    recordings = Path(whole.values["corpus"]["folder"])
    if not recordings.exists():
        with atomic_write(recordings) as folder:
            desk.write_corpus(folder)
    with redirect_stdout(sys.stderr):
        for experiment in experiments.values():
            experiment.prepare_and_train()
    trained = {name: each.config.model_folder for name, each in experiments.items()}
    return {"bundled": find_model("turn"), **trained}


def _predictions(model: ProjectionModel, phrase: Phrase) -> list[SignerPrediction]:
    """Streamed, as on the robot."""
    projector, robot = Projector(model), Channel(reported=True)
    ticks = [
        projector.submit(index / RATE_HZ, [Channel(0, Signer(0, points, desk.SIZE)), robot])
        for index, points in enumerate(desk.filmed(phrase, _REST_FRAMES))
    ]
    projector.flush()
    return [prediction.signers[0] for (prediction,) in ticks]


def _baselines(
    training: Sequence[Phrase], phrases: Sequence[Phrase]
) -> tuple[dict[str, list[Array]], dict[str, list[Array]]]:
    """Their scores for "the turn ends soon", and for the policy's "more signing follows"."""
    rows = np.concatenate([_wrists(p)[p.rises :] for p in training])
    frames = [np.arange(p.rises, len(p.hands) + _REST_FRAMES) for p in training]
    to_down = np.concatenate([p.is_down - each for p, each in zip(training, frames, strict=True)])
    signs_on = np.concatenate([each < p.falls for p, each in zip(training, frames, strict=True)])
    up, ends_soon = to_down > 0, to_down <= _SOON_FRAMES
    wrists = [_wrists(phrase) for phrase in phrases]

    def scores(model: Any) -> list[Array]:
        return [model.predict_proba(each)[:, 1] for each in wrists]

    trees = HistGradientBoostingClassifier(max_iter=60, random_state=0)
    ending = {
        "logistic": scores(LogisticRegression(max_iter=500).fit(rows[up], ends_soon[up])),
        "boosted trees": scores(trees.fit(rows[up], ends_soon[up])),
    }
    return ending, {"logistic": scores(LogisticRegression(max_iter=500).fit(rows, signs_on))}


def _wrists(phrase: Phrase) -> Array:
    """(T, 8): the depth, the fall and the speed of the higher and the lower wrist, and the time
    since a wrist first rose, also as its logarithm. A wrist that is not seen hangs."""
    points = desk.filmed(phrase, _REST_FRAMES)[:, kp.BODY]
    wrists = kp.in_body_units(points, desk.SIZE[0] / desk.SIZE[1])[:, kp.WRISTS]  # (T, 2, 4)
    earlier = wrists[np.maximum(np.arange(len(wrists)) - SPEED_FRAMES, 0)]
    seen = (wrists[..., 3:] > 0) & (earlier[..., 3:] > 0)
    velocity = (wrists - earlier)[..., :2] * seen * RATE_HZ / SPEED_FRAMES
    depth = np.where(wrists[..., 3] > 0, wrists[..., 1], np.inf).clip(max=HANGING_DEPTH)
    speeds = np.tanh([velocity[..., 1] / 2, np.linalg.norm(velocity, axis=-1) / 2])
    by_height = [np.take_along_axis(each, depth.argsort(1), 1) for each in (depth, *speeds)]
    elapsed_s = np.logical_or.accumulate(depth.min(1) < REST_DEPTH).cumsum() / RATE_HZ
    return np.column_stack([*by_height, elapsed_s, np.log1p(elapsed_s)])


def _aucs(
    phrases: Sequence[Phrase], scores: Scores, ends: Sequence[int], draws: Array
) -> dict[str, Any]:
    """For "the hands are down within 600 ms", on each phrase's frames from its rise to that end."""
    spans = [np.arange(phrase.rises, end) for phrase, end in zip(phrases, ends, strict=True)]
    owners = np.repeat(np.arange(len(spans)), [len(span) for span in spans])
    is_soon = np.concatenate(spans) >= np.array([p.is_down for p in phrases])[owners] - _SOON_FRAMES
    weights = np.array([np.bincount(draw, minlength=len(phrases)) for draw in draws])
    aucs = {}
    for name, each in scores.items():
        values = np.concatenate([own[span] for own, span in zip(each, spans, strict=True)])
        aucs[name] = _weighted_auc(is_soon, values, owners, weights)
    aucs["trained less logistic"] = aucs["trained"] - aucs["logistic"]
    return {name: _with_interval(values) for name, values in aucs.items()}


def _weighted_auc(labels: Array, values: Array, owners: Array, weights: Array) -> Array:
    """One for each row of `weights` (draws, phrases). `owners` has each frame's phrase."""
    count = weights.shape[1]
    wins = count_wins(owners, labels, values, count)
    sizes = [weights @ np.bincount(owners[kind], minlength=count) for kind in (labels, ~labels)]
    return (weights @ wins * weights).sum(1) / np.prod(sizes, axis=0)


def _decisions(phrases: Sequence[Phrase], more: Scores, draws: Array) -> dict[str, Any]:
    """The real policy on the same hand states. Each predictor's whole sweep is read at equal
    cut-offs, as one reads a curve."""
    recorded = [_policy_inputs(phrase) for phrase in phrases]
    fixed = {"balanced": PolicySettings(), "no extra wait": PolicySettings(**_NO_EXTRA)}
    results: dict[str, Any] = {name: {} for name in fixed}
    sweeps = {"timer": [_outcomes(phrases, recorded, settings) for settings in _TIMER_SWEEP]}
    for name, scores in more.items():
        inputs = [_predicted_by(*each) for each in zip(recorded, scores, strict=True)]
        sweeps[name] = [_outcomes(phrases, inputs, settings) for settings in _THRESHOLD_SWEEP]
        for title, settings in fixed.items():
            cut_off, delays_ms = _outcomes(phrases, inputs, settings)
            median_ms = _with_interval(np.median(delays_ms[draws], 1))
            results[title][name] = {"cut off": int(cut_off.sum()), "median_ms": median_ms}
    for share in _CUT_OFF_SHARES:
        least = {name: _least_delay(sweep, share, draws) for name, sweep in sweeps.items()}
        least["saved against logistic"] = least["logistic"] - least["trained"]
        results[f"median_ms at {share:.0%} cut off"] = {
            name: _with_interval(values) for name, values in least.items()
        }
    return results


def _policy_inputs(phrase: Phrase) -> list[PolicyInput]:
    """Of a new visitor. No question is open, and nothing is read."""
    settings = PipelineSettings()
    scene, stage, conversation = Scene(), ProjectionStage(settings), Conversation(settings)
    inputs: list[PolicyInput] = []
    conversation.on_policy_input = inputs.append
    passed = []
    for index, points in enumerate(desk.filmed(phrase, _REST_FRAMES)):
        frame = scene.update(index / RATE_HZ, desk.SIZE, [Signer(0, points, desk.SIZE)])
        passed += stage.push(frame)
    stage.flush()
    for each in passed:
        conversation.push(each)
    return inputs


def _predicted_by(inputs: Sequence[PolicyInput], p_more: Array) -> list[PolicyInput]:
    """After a hole the conversation gives 1 in place of any prediction, and that stays."""
    return [
        given._replace(signers={0: given.signers[0]._replace(p_more=value)})
        if given.signers[0].p_more < 1
        else given
        for given, value in zip(inputs, p_more.tolist(), strict=True)
    ]


def _outcomes(
    phrases: Sequence[Phrase], inputs: Sequence[Sequence[PolicyInput]], settings: PolicySettings
) -> tuple[Array, Array]:
    """Whether each phrase is cut off, and its delay from the hands' coming down, in ms."""
    frames = np.round([_first_response_s(each, settings) * RATE_HZ for each in inputs])
    cut_off = frames < [phrase.falls for phrase in phrases]
    return cut_off, (frames - [phrase.is_down for phrase in phrases]) * 1000 / RATE_HZ


def _first_response_s(inputs: Sequence[PolicyInput], settings: PolicySettings) -> float:
    policy = Policy(settings, "robot")
    decisions = (decision for given in inputs for decision in policy.update(given))
    return next((d.t for d in decisions if d.action in (Action.CLAIM, Action.REPAIR)), math.inf)


def _least_delay(sweep: Sequence[tuple[Array, Array]], share: float, draws: Array) -> Array:
    """For each draw, the least median delay of the settings that cut off at most that share."""
    medians = [
        np.where(cut_off[draws].mean(1) <= share, np.median(delays_ms[draws], 1), np.inf)
        for cut_off, delays_ms in sweep
    ]
    return np.min(medians, axis=0)


def _with_interval(values: Array) -> list[float]:
    """The sample's own figure, and the 95% interval of the draws' figures."""
    return [values[0], *np.quantile(values[1:], [0.025, 0.975], method="nearest")]
