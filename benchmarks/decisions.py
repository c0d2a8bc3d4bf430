"""When the robot claims and gives way, on real video."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.setups import SETUPS, policy_inputs, spread
from benchmarks.turns import composed_turns
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import Action, Decision, Pictures
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.perception.depths import REST_DEPTH
from sign_turntaking.recordings.video import read_video
from test.support import footage
from test.support.footage import HOLD_S, Clip
from test.support.holistic import cached_holistic

_TURNS = 40
_TOLERANCE_S = 0.2
_RESUMES_AFTER_S = 0.5


@cache
def _frames(video: Path) -> list[Frame]:
    return footage.track(footage.held(footage.read_clip(video)))


def _signers(split: str) -> dict[Path, str]:
    videos = {video: f"wlasl {signer}" for video, signer in footage.wlasl_videos(split).items()}
    return videos | {video: "intel" for video in footage.intel_videos() if split == "test"}


def raised_span(video: Path) -> tuple[float, float | None]:
    """When Holistic's higher wrist first rises past the rest line, and last sinks past it."""
    clip = footage.read_clip(video)
    points = cached_holistic(video)
    depth = kp.wrist_depth(kp.in_body_units(points, clip[0][1].shape[1] / clip[0][1].shape[0]))
    raised = np.flatnonzero((depth < REST_DEPTH) & (points[:, 0, 3] > 0))
    sinks = raised[-1] + 1 < len(clip)
    return HOLD_S + clip[raised[0]][0], HOLD_S + clip[raised[-1] + 1][0] if sinks else None


def delay(split: str = "test") -> dict[str, Any]:
    """Clips whose wrists never sink past the line are timed from their end, as held or folded."""
    results: dict[str, Any] = {}
    clips = {
        video: (policy_inputs(_frames(video)), raised_span(video)[1]) for video in _signers(split)
    }
    for name, setup in SETUPS.items():
        delays: dict[str, list[float]] = defaultdict(list)
        extra = {}
        for video, signer in _signers(split).items():
            inputs, sank = clips[video]
            claims = [claim.t for claim in setup.decide(inputs, Action.CLAIM)]
            waited = claims[-1] - (sank or inputs[-1].t - HOLD_S) if claims else math.inf
            for group in ("all", signer) if sank else ("held or folded",):
                delays[group].append(waited)
            if len(claims) != 1:
                extra[video.stem] = len(claims)
        groups = delays if name == "balanced" else ("all", "held or folded")
        results[name] = {group: spread(delays[group]) for group in groups} | {
            "not_one_claim": extra
        }
    return results


def cut_offs(split: str = "test") -> dict[str, Any]:
    """A request for repair before the last sign counts apart. PHOENIX's clips end on theirs."""
    sentences = sorted(footage.data().glob("phoenix/videos/*/*.mp4")) if split == "test" else []
    sets = {
        "phoenix": [
            (policy_inputs(footage.track(footage.held(footage.read_clip(video), 0))), math.inf)
            for video in sentences
        ],
        "composed turns": [
            (policy_inputs(footage.track(footage.held(clip, 1.0))), 1.0 + last_sign_s)
            for clip, last_sign_s in composed_turns(footage.wlasl_videos(split), _TURNS)
        ],
    }
    return {
        name: {"clips": len(turns)}
        | {
            setup_name: {
                action.name.lower(): sum(
                    any(d.t < end for d in setup.decide(m, action)) for m, end in turns
                )
                for action in (Action.CLAIM, Action.REPAIR)
            }
            for setup_name, setup in SETUPS.items()
        }
        for name, turns in sets.items()
    }


def give_way(split: str = "test") -> dict[str, Any]:
    """A brief gesture is composed: a real rise, cut where the wrist has been up for 0.37 s."""
    delays, false = [], 0
    for video in _signers(split):
        rose, sank = raised_span(video)
        if rose == HOLD_S:  # the hands were up from the start
            continue
        found = SETUPS["balanced"].decide(
            policy_inputs(_frames(video), robot_active=True), Action.GIVE_WAY
        )
        if (sank or math.inf) - rose >= 0.7:
            delays.append(found[0].t - rose if found else math.inf)
        rise = [(t, image) for t, image in footage.read_clip(video) if t + HOLD_S <= rose + 0.17]
        gesture = rise + [(2 * rise[-1][0] - t, image) for t, image in rise[-2::-1]]
        inputs = policy_inputs(footage.track(footage.held(gesture, 1.0)), robot_active=True)
        false += bool(SETUPS["balanced"].decide(inputs, Action.GIVE_WAY))
    return {"after_signing_begins": spread(delays), "for_brief_gestures": false}


def resuming(split: str = "test") -> dict[str, Any]:
    """Composed: a clip's keypoints twice over, so that the hands rise again 0.5 s after the claim.
    The robot is active from that claim on."""
    delays = []
    for video in _signers(split):
        frames, (rose, sank) = _frames(video), raised_span(video)
        claims = SETUPS["balanced"].decide(policy_inputs(frames), Action.CLAIM)
        if rose == HOLD_S or not sank or len(claims) != 1:
            continue
        claimed_at = claims[0].t
        shift = claimed_at + _RESUMES_AFTER_S - rose
        first = [frame for frame in frames if frame.t < claimed_at + _RESUMES_AFTER_S / 2]
        again = [replace(f, t=f.t + shift) for f in frames if f.t + shift > first[-1].t + 0.01]
        inputs = [m._replace(robot_active=m.t > claimed_at) for m in policy_inputs(first + again)]
        found = SETUPS["balanced"].decide(inputs, Action.GIVE_WAY)
        delays.append(found[0].t - (rose + shift) if found else math.inf)
    return spread(delays)


def not_signing() -> dict[str, Any]:
    results = {}
    for video in sorted(footage.data().glob("intel/not_signing/*")):
        frames = footage.track(Pictures(t, (image,)) for t, image in read_video(video))
        found = SETUPS["balanced"].decide(policy_inputs(frames), Action.CLAIM, Action.REPAIR)
        results[video.name] = [(decision.action.name, decision.t) for decision in found]
    return results


_CHANGES: dict[str, Callable[[Clip], Clip]] = {
    "mirrored": lambda clip: [(t, np.ascontiguousarray(image[:, ::-1])) for t, image in clip],
    "15 fps": lambda clip: [
        clip[i] for i in np.unique([int(t * 15 + 0.1) for t, _ in clip], True)[1]
    ],
    "half size": lambda clip: [
        (t, np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)))
        for t, image in clip
    ],
    "20% dropped": lambda clip: [
        clip[i] for i in np.flatnonzero(np.random.default_rng(len(clip)).random(len(clip)) >= 0.2)
    ],
}


def robustness(split: str = "test") -> dict[str, Any]:
    """The clips on which the claims and repairs differ in kind, or in time by over 200 ms."""

    def actions(frames: Iterable[Frame]) -> list[Decision]:
        return SETUPS["balanced"].decide(policy_inputs(frames), Action.CLAIM, Action.REPAIR)

    differing: dict[str, dict[str, Any]] = {name: {} for name in _CHANGES}
    for video in _signers(split):
        clip = [
            (p.t, image)
            for p in footage.held(footage.read_clip(video))
            for image in p.images
            if image is not None
        ]
        wanted = actions(_frames(video))
        for name, change in _CHANGES.items():
            found = actions(footage.track(footage.held(change(clip), 0)))
            if [d.action for d in found] != [d.action for d in wanted]:
                differing[name][video.stem] = [decision.action.name for decision in found]
            elif (
                shift := max(
                    (abs(a.t - b.t) for a, b in zip(found, wanted, strict=True)), default=0
                )
            ) > _TOLERANCE_S + 1e-3:
                differing[name][video.stem] = shift
    return {"clips": len(_signers(split)), "differing": differing}
