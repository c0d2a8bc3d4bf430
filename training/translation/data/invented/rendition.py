"""One signer's way of making an invented sign, from rest to rest, as a tracker would see it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from sign_translation.inputs.utterance import Utterance
from training.translation.data.invented.form import Form, Pose
from training.translation.data.invented.hand import RELAXED, Array, personal_difference, points_of

_PALM_SIZE = 0.27
_REST_PLACE, _REST_FINGERS, _REST_PALM = np.array(
    [[-0.25, 1.25, 0], [0.6, 0.2, -0.6], [0.2, 0.5, 0.7]]
)
_MIRROR = np.array([-1, 1, 1])
_OVERLAP = 0.25  # hands whose middles are so close may hide each other
_TIPS_WAVER = np.array([0.4, *[0.5, 0.7, 1.0, 1.4] * 5])[:, None]


def render(form: Form, rng: Generator) -> Utterance:
    progress, lift = _timing(form, rng)
    form = _personal(form, rng)
    difference = personal_difference(rng)
    strong = _hand(form, progress, lift, difference, rng)
    weak = _weak_hand(form, progress, lift, difference, rng)
    hands = np.stack([weak * _MIRROR, strong], 1)  # (T, 2, 21, 3)
    found = np.ones((len(hands), 2), bool)
    found[:, 0] = form.weak_hand != "down" or rng.random() < 0.12
    return Utterance(_as_tracked(hands, found, rng).astype(np.float32))


def _timing(form: Form, rng: Generator) -> tuple[Array, Array]:
    """For each frame: how many strokes have been made, and how far the hands have risen."""
    strokes = form.strokes
    if strokes > 1:
        strokes = int(np.clip(strokes + rng.choice([-1, 0, 0, 0, 1, 1]), 1, 4))
    elif rng.random() < 0.12:
        strokes = 2
    # A repeated stroke goes back between its repetitions, while a circle just goes on.
    total = 2 * strokes if form.is_circle else 2 * strokes - 1
    rise, fall = rng.integers(3, 12, 2)
    before, after = rng.exponential((2.5, 4.5)).astype(int)
    stroke_frames = round(rng.uniform(4, 9) + total * rng.uniform(3, 6))
    edges = np.cumsum([0, rise, before, stroke_frames, after, fall])
    frames = np.arange(edges[-1] + 1)
    lift = np.interp(frames, edges, [rng.uniform(0, 0.4), 1, 1, 1, 1, rng.uniform(0, 0.4)])
    if rng.random() < 0.15:
        lift[edges[-2] :] = 1  # the sign is held
    return np.interp(frames, edges[2:4], [0, total]), np.sin(lift * np.pi / 2)


def _personal(form: Form, rng: Generator) -> Form:
    size = rng.lognormal(0, 0.3)
    slant = Rotation.from_rotvec(rng.normal(0, 0.3, 3))
    shift = rng.normal(0, (0.08, 0.07 + 0.1 * max(0.0, form.pose.place[1] + 0.2), 0))

    def moved(pose: Pose) -> Pose:
        fingers, palm = Rotation.from_rotvec(rng.normal(0, 0.28, 3)).apply(
            [pose.fingers, pose.palm]
        )
        place = pose.place + shift + rng.normal(0, 0.04, 3)
        return replace(pose, fingers=fingers, palm=palm, place=place)

    return replace(
        form,
        pose=moved(form.pose),
        base=moved(form.base),
        twist=form.twist * rng.uniform(0.5, 1.3) + rng.normal(0, 0.17, 3),
        stroke=size * slant.apply(form.stroke),
        bulge=size * slant.apply(form.bulge) + rng.normal(0, 0.02, 3),
    )


def _weak_hand(
    form: Form, progress: Array, lift: Array, difference: Array, rng: Generator
) -> Array:
    """As if it were the right one."""
    if form.weak_hand == "alternates":
        progress = progress + 1
    elif form.weak_hand == "joins":
        form = replace(form, stroke=form.stroke * _MIRROR, bulge=form.bulge * _MIRROR)
    elif form.weak_hand == "base":
        progress = 0.15 * rng.random() * progress
        form = replace(form, pose=form.base, final_shape=form.base.shape, twist=np.zeros(3))
        form = replace(form, stroke=0.2 * form.stroke, bulge=np.zeros(3))
    elif form.weak_hand == "down":
        lift = np.full_like(lift, rng.uniform(0.05, 0.25))
    return _hand(form, progress, lift, difference + 0.5 * personal_difference(rng), rng)


def _hand(form: Form, progress: Array, lift: Array, difference: Array, rng: Generator) -> Array:
    """(T, 21, 3) of a right hand."""
    pose, phase, lift = form.pose, np.pi * progress[:, None], lift[:, None]
    along = (1 - np.cos(phase)) / 2  # (T, 1), from 0 to 1 and back
    across = np.sin(phase) if form.is_circle else np.abs(np.sin(phase))
    place = pose.place + along * form.stroke + across * form.bulge
    shape = pose.shape + along * (form.final_shape - pose.shape) + difference
    formed = lift ** rng.uniform(0.5, 3)
    local = points_of(RELAXED + formed * (shape - RELAXED)) * _PALM_SIZE
    fingers = _between(_REST_FINGERS + rng.normal(0, 0.35, 3), pose.fingers, lift**2)
    palm = _between(_REST_PALM + rng.normal(0, 0.35, 3), pose.palm, formed)
    twist = Rotation.from_rotvec(along * formed * form.twist).as_matrix()
    points = local @ (_axes(fingers, palm) @ twist).transpose(0, 2, 1)
    wrist = place - points[:, pose.anchor]
    wrist = _between(_REST_PLACE + rng.normal(0, (0.2, 0.05, 0)), wrist, lift)
    return points * (1 - 0.25 * wrist[:, None, 2:]) + wrist[:, None] * (1, 1, 0)


def _between(start: Array, end: Array, share: Array) -> Array:
    return start + share * (end - start)


def _axes(fingers: Array, palm: Array) -> Array:
    """(T, 3, 3), whose columns are the thumb's side, the fingers and the palm."""
    fingers = fingers / np.linalg.norm(fingers, axis=1, keepdims=True)
    side = np.cross(fingers, palm)
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    return np.stack([side, fingers, np.cross(side, fingers)], -1)


def _as_tracked(hands: Array, found: NDArray[np.bool_], rng: Generator) -> Array:
    """(T, 2, 21, 4): the points waver and jump, depth is squeezed, and hands get lost."""
    frames = len(hands)
    middles = hands[..., :2].mean(2)  # (T, 2, 2)
    overlaps = np.linalg.norm(middles[:, 0] - middles[:, 1], axis=-1) < _OVERLAP
    overlaps &= found.all(1)
    if rng.random() < 0.35:
        found[:, rng.integers(2)] &= ~(overlaps & (_slow_noise(frames, (), rng) > -0.3))
    unsteady = rng.uniform(0.003, 0.014) * (1 + overlaps[:, None, None, None])
    finger_noise = _slow_noise(frames, (2, 5, 3), rng).repeat(4, 2)
    noise = _slow_noise(frames, (2, 21, 3), rng)
    noise[:, :, 1:] += finger_noise
    hands = hands + unsteady * _TIPS_WAVER * noise
    hands[..., 2] = (hands[..., 2] - hands[:, :, :1, 2]) * rng.uniform(0.45, 1.0)
    return np.pad(hands, ((0, 0),) * 3 + ((0, 1),), constant_values=1) * found[..., None, None]


def _slow_noise(frames: int, shape: tuple[int, ...], rng: Generator) -> Array:
    """A new value every few frames."""
    changes = np.cumsum(rng.random(frames) < 0.35)
    return rng.normal(size=(changes[-1] + 1, *shape))[changes]
