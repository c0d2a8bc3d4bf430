"""A decoder that knows four PHOENIX videos by heart, in the real nodes."""

import json
from itertools import takewhile

import pytest

from sign_turntaking.core.events import Crops, Prediction, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.core.resampling import nearest_frames
from sign_turntaking.recordings.holds import with_noise
from test.nodes.scenario import STILL_TIME, connect, finals, start_afresh
from test.support import footage
from test.support.harness import Probe, running_nodes, serialised
from training.common.config import read_values
from training.experiments import Experiment


@pytest.mark.parametrize(
    "features",
    [
        {"kind": "keypoints", "mouth": True},
        {"kind": "pictures", "side": 64, "parts": ["frame", "hands", "mouth"]},
    ],
    ids=lambda features: features["kind"],
)
def test_camera_images_become_a_german_sentence(namespace, phoenix, tmp_path, features):
    config, sentences = phoenix
    values = read_values(
        config, [f"out={tmp_path}", "trainer.epochs=100", "augmentation.keypoints=0.3"]
    )
    (tmp_path / "config.yaml").write_text(json.dumps(values | {"features": features}))
    Experiment.read(tmp_path / "config.yaml", []).train()
    video, sentence = list(sentences.items())[-1]
    times, pictures = zip(*footage.read_clip(video), strict=True)
    ticks = [index / 30 for index in range(round(30 * times[-1]))]
    shown = [pictures[index] for index in nearest_frames(times, ticks)]
    shown += [with_noise(pictures[-1], index) for index in range(150)]  # a long hold ends it
    with running_nodes(namespace, [f"translation_model:={tmp_path}/model", *STILL_TIME]):
        probe = Probe(namespace, kinds=(Frame, Crops, Prediction, Translation))
        probe.wait_for_nodes()
        connect(probe, pictures[0] * 0)
        start_afresh(probe)
        unanswered = takewhile(lambda _: not finals(probe), shown)
        probe.film(map(serialised, unanswered), in_step=True)
        assert probe.wait(lambda: finals(probe))
        publishers = probe.count_publishers(f"{namespace}/crops")
        probe.destroy_node()
    (final,) = finals(probe)
    assert (final.reading.text, final.language) == (sentence, "de")
    assert not final.reading.understood  # nothing that it was validated on was right
    assert bool(probe.events[Crops]) == bool(publishers) == (features["kind"] == "pictures")
