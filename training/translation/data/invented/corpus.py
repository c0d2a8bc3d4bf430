"""Invented signs as a corpus of clips."""

import numpy as np

from training.translation.data.clip import Clip
from training.translation.data.config import InventedSigns
from training.translation.data.invented.form import invent
from training.translation.data.invented.rendition import render


def make_clips(settings: InventedSigns) -> list[Clip]:
    """All are for training, since only real signing can say how good a model is."""
    clips = []
    for number in range(settings.signs):
        rng = np.random.default_rng([settings.seed, number])
        form, gloss = invent(rng), f"#{number}"
        for index in range(settings.renditions):
            name, utterance = f"{gloss}.{index}", render(form, rng)
            clips.append(Clip(name, "", "train", (gloss,), source=utterance, invented=True))
    return clips
