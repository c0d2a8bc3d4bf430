import csv
import json
import shutil
from contextlib import ExitStack

import numpy as np
import pytest
import torch
import yaml

from sign_translation.building import new_member, new_network
from sign_translation.common.errors import InputError
from sign_translation.homonyms import Homonyms
from sign_translation.inputs.backbone import Backbone
from sign_translation.inputs.utterance import Utterance
from sign_translation.kinds import load_camera_reader, load_reader
from sign_translation.menu import Menu
from sign_translation.reading import Doubt, Reading
from sign_translation.signs.network import member_prefixes
from sign_turntaking.core.bundled import MODELS
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.recordings.elan import Span, Tier, write_elan
from sign_turntaking.recordings.video import VideoWriter, read_video
from test.support import footage, mouthing, puppet
from test.support.checkout import CONFIGS
from test.support.disk import full_at
from test.support.wlasl import small_asl, write_subset
from training.experiments import Experiment
from training.translation.calibration import chance_of_right
from training.translation.data import wlasl
from training.translation.data.clip import Clip
from training.translation.examples import examples_of
from training.translation.homonym_report import outcomes
from training.translation.kinds import recipe_of
from training.translation.loading import Data
from training.translation.module import TranslationModule
from training.translation.report import OUTPUTS, write_report
from training.translation.sentences.scoring import readings_of
from training.translation.significance import paired_p, wer_interval
from training.translation.transfer import load_pretrained

TINY = {"width": 16, "heads": 2, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 1}


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def memorised(experiment):
    reader = load_reader(experiment.config.model_folder)
    examples = Data.read(experiment.config, None).examples("train")
    readings = readings_of(reader.card, reader.network, examples)
    return [r.text for r in readings] == [example.clip.text for example in examples]


@pytest.fixture
def toy(tmp_path):
    """Writes a config for synthetic vectors in which each gloss has a direction of its own."""

    def write(name, signs="ABCD", **changes):
        folder, rng = tmp_path / name, np.random.default_rng(len(name))
        folder.mkdir()
        rows = ["clip,signer,gloss,text"]
        for index in range(60):
            glosses = rng.permutation(list(signs))[:3]
            vectors = np.eye(8)[[ord(g) - ord("A") for g in glosses]].repeat(3, 0)
            np.save(folder / f"{index}.npy", vectors + rng.normal(0, 0.05, vectors.shape))
            rows.append(f"{index}.npy,{name},{' '.join(glosses)},so {' '.join(glosses).lower()}")
        (folder / "index.csv").write_text("\n".join(rows))
        values = {
            "task": "translation",
            "out": str(folder / "run"),
            "corpus": {"kind": "table", "folder": str(folder)},
            "features": {"kind": "vectors"},
            "architecture": TINY | {"width": 32, "dropout": 0},
            "optimiser": {"learning_rate": 0.01},
            "trainer": {"epochs": 25, "batch_size": 11, "validate_steps": 20},
            "search": {"beams": [1, 3], "alphas": [0, 1]},
        }
        (folder / "config.yaml").write_text(yaml.safe_dump(values | changes))
        return folder / "config.yaml"

    return write


@pytest.mark.parametrize("kind", ["vectors", "glosses"])
def test_the_joint_network_learns_to_translate_and_cannot_run_on_a_camera(toy, command, kind):
    config = toy("own", features={"kind": kind})
    for verb in ("train", "test"):
        assert command("training", verb, config)[0] == 0
    scores = json.loads((config.parent / "run/test.json").read_text())["test"]
    assert scores["bleu4"] > 70
    assert scores["perplexity"] < 1.5
    if kind == "vectors":
        assert scores["wer"] < 10
    else:
        assert "wer" not in scores  # it is given the glosses, and recognises none
    with pytest.raises(InputError, match=f"reads {kind}, which a camera does not give"):
        load_camera_reader(config.parent / "run/model")


def test_a_sentence_model_answers_and_negates_as_its_config_says(toy, command):
    config = toy("own", trainer={"epochs": 1})
    config.write_text(config.read_text() + "meanings: {yes: [A], no: [b], negation: [so]}")
    for change, cause in {"[E]": "unknown gloss or word 'e'", "[a]": "'a' has two"}.items():
        assert cause in command("training", "train", config, f"meanings.question={change}")[2]
    assert command("training", "train", config)[0] == 0
    reader = load_reader(config.parent / "run/model")

    def answer(text, menu):
        reading = reader.interpret([Reading((), text, 1.0, True)], menu)
        return reading.text, reading.doubt == Doubt.NEGATED

    yes_no = Menu.yes_no(reader.words, reader.meanings)
    assert [answer(text, yes_no) for text in ("a c", "b c")] == [("yes", False), ("no", False)]
    choice = Menu.of(["c"], reader.words, teachable=False)
    assert [answer(text, choice)[1] for text in ("b c", "so c", "a c")] == [True, True, False]


def test_the_rate_falls_on_a_plateau_until_training_ends(toy):
    optimiser = {"learning_rate": 0.05, "patience": 0, "factor": 0.1, "lowest_rate": 1e-3}
    experiment = Experiment.read(toy("own", optimiser=optimiser), ["trainer.validate_steps=4"])
    experiment.train()
    last = torch.load(experiment.config.out / "checkpoints/latest.ckpt")
    assert last["epoch"] < 24
    assert last["optimizer_states"][0]["param_groups"][0]["lr"] == pytest.approx(5e-4)


def test_fine_tuning_matches_tokens_refreshes_other_shapes_and_thaws_from_the_top(toy, monkeypatch):
    first = toy("big", "BCDE", trainer={"epochs": 1})
    config = toy("small", "ABCD", init_from=str(first), unfreeze_epochs=1, trainer={"epochs": 4})
    moving = []

    def note(module, *_):
        names = [name for name, p in module.network.named_parameters() if p.grad is not None]
        layers = ("decoder.layers.0", "layers.0", "embedding", "gloss_head")
        moving.append([layer for layer in layers if any(n.startswith(layer) for n in names)])

    experiment = Experiment.read(config, [])
    experiment.prepare()
    monkeypatch.setattr(TranslationModule, "on_train_batch_end", note)
    experiment.train()
    assert [len(layers) for layers in moving[::2]] == [1, 2, 3, 4]
    assert moving[2] == ["decoder.layers.0", "gloss_head"]

    start = first.parent / "run/model"
    old, card = load_reader(start), load_reader(config.parent / "run/model").card
    network = new_network(card.model_copy(update={"vector_size": 5}))
    assert "embedding" not in load_pretrained(start, card, network)
    assert torch.equal(network.gloss_head.weight[2], old.network.gloss_head.weight[1])  # B
    assert not torch.equal(network.gloss_head.weight[1], old.network.gloss_head.weight[1])


@pytest.mark.parametrize(("member", "source"), [(0, 0), (1, 1), (2, 2), (3, 0)])
def test_each_member_of_a_committee_starts_from_another_of_the_source(member, source):
    old = load_reader(MODELS / "asl")
    network = new_member(old.card)
    load_pretrained(MODELS / "asl", old.card, network, member)
    head = old.network.arrays()[f"{member_prefixes(old.card)[source]}gloss_head.weight"]
    assert np.array_equal(network.gloss_head.weight.detach(), head)


def test_a_sweep_writes_each_table_with_one_split_and_a_paired_test(toy, command, jobs_in_process):
    jobs_in_process()
    other = {"kind": "table", "folder": str(toy("other").parent)}
    sweep = {
        "seeds": [1, 2],
        "grid": {"trainer.epochs": [1, 12]},
        "variants": {"combined": {"combined": other, "trainer": {"epochs": 1}}, "dropped": None},
        "tables": {"one": ["grid_*"], "two": ["grid_1", "combined", "dropped"]},
    }
    config = toy("own", sweep=sweep, search={"beams": [1]})
    assert command("training", "sweep", config)[0] == 0
    out = config.parent / "run"
    brief, longer = table(out / "one/scores.csv")
    assert float(longer["BLEU-4"]) > float(brief["BLEU-4"])
    assert float(longer["p against grid_1"]) < 0.05
    assert [row["Model"] for row in table(out / "two/scores.csv")] == ["grid_1", "combined"]
    splits = [json.loads(path.read_text())["clips"] for path in sorted(out.glob("*/*/split.json"))]
    assert len({tuple(split["test"]) for split in splits}) == 1
    assert [len(split["train"]) for split in splits] == [84, 84, 42, 42, 42, 42]


def test_the_report_remarks_on_a_model_that_always_says_the_same(toy, command):
    config = toy("own", trainer={"epochs": 1}, search={"beams": [1]})
    for verb in ("train", "test"):
        assert command("training", verb, config)[0] == 0
    run = config.parent / "run"
    rows = json.loads((run / OUTPUTS).read_text())

    def report(sentences):
        said = [row | {"said": text} for row, text in zip(rows, sentences, strict=True)]
        (run / OUTPUTS).write_text(json.dumps(said))
        return write_report(run, {"own": [run]})

    assert 'all 12 test clips got the same sentence, "so a b c"' in report(["so a b c"] * 12)
    assert "11 of 12 test clips got the same" in report(["so a b c"] * 11 + ["so"])
    assert "same sentence" not in report([row["meant"] for row in rows])


def test_the_mouth_is_refused_for_clips_without_lips(sign_data, tmp_path, command):
    changes = [f"corpus={{kind: dgs30, folder: {sign_data}/dgs30}}", f"out={tmp_path}"]
    config, mouth = CONFIGS / "own_signs.yaml", "features.mouth=true"
    status, _, error = command("training", "prepare", config, *changes, mouth)
    assert (status, "have no lip points" in error) == (2, True)


def test_equal_models_do_not_differ_and_other_references_are_not_compared():
    run = [{"meant": "a b c d e", "said": "a b c d " + "ex"[i % 2]} for i in range(20)]
    assert paired_p([run], [run], True) == paired_p([run], [run], False) == 1
    assert paired_p([run], [[row | {"meant": "a"} for row in run]], True) is None


def test_more_takes_of_the_same_sentences_do_not_narrow_the_interval():
    meant = [f"sign {number}" for number in range(20)]
    said = meant[:10] + ["sign"] * 10
    low, high = wer_interval(said, meant)
    assert 10 < low < 25 < high < 40
    assert wer_interval(said * 5, meant * 5) == [low, high]


def test_each_homonym_that_was_meant_is_right_confused_or_missed():
    homonyms = Homonyms({"X": ["butter", "farbe", "Marmelade"]})
    found = outcomes(homonyms, "butter und butter mit farbe", "Butter und marmelade")
    assert list(found) == [("butter", "butter"), ("butter", "marmelade"), ("farbe", "(neither)")]


def test_synthetic_homonyms_need_the_mouth(tmp_path):
    config = mouthing.write_set(tmp_path, clips_per_sign=25)
    assert 25 < mouthing.right_sense(config, ["hands"]) < 75
    assert mouthing.right_sense(config, ["hands", "mouth"]) > 95


@pytest.mark.parametrize(
    ("parts", "fusion"),
    [
        ([], "product"),
        (["mouth"], "gated"),
        (["hands"], "concatenation"),
        (["hands", "mouth"], "product"),
    ],
    ids=str,
)
def test_each_body_part_setting_memorises_real_videos(phoenix, tmp_path, parts, fusion):
    experiment = Experiment.read(
        phoenix[0],
        [f"out={tmp_path}", f"features={{parts: {['frame', *parts]}, fusion: {fusion}}}"],
    )
    experiment.train()
    assert memorised(experiment)
    assert load_reader(tmp_path / "model").card.decoding.threshold == 1


def test_only_training_clips_are_flipped_and_given_contrast(phoenix):
    data = Data.read(Experiment.read(phoenix[0], ["augmentation.pictures=true"]).config, None)
    assert [len(data.examples(split)) for split in ("train", "val", "test")] == [12, 1, 1]
    plain, flipped, contrast = (e.vectors.astype(float) for e in data.examples("train")[:3])
    assert contrast.std() > 1.1 * plain.std()
    assert flipped.mean() == pytest.approx(plain.mean(), abs=0.02)
    assert np.abs(flipped - plain).mean() > 0.05


def test_a_backbone_travels_in_the_model(phoenix, tmp_path, command):
    from transformers import EfficientNetConfig, EfficientNetModel

    size = EfficientNetConfig(width_coefficient=0.25, depth_coefficient=0.1, hidden_dim=320)
    EfficientNetModel(size).save_pretrained(tmp_path / "backbone")
    changes = [f"out={tmp_path}/run", f"features.backbone={tmp_path}/backbone", "trainer.epochs=1"]
    assert command("training", "train", phoenix[0], *changes)[0] == 0
    examples = Data.read(Experiment.read(phoenix[0], changes).config, None).examples("val")
    assert examples[0].vectors.shape[1:] == (3, 320)
    crops = [(picture[:64, :64].copy(),) for _, picture in read_video(next(iter(phoenix[1])))][:2]
    wanted = Backbone.fetch(str(tmp_path / "backbone")).vectors(crops)
    shutil.rmtree(tmp_path / "backbone")
    got = load_reader(tmp_path / "run/model").network.backbone.vectors(crops)
    np.testing.assert_array_equal(got, wanted)


def test_the_recogniser_learns_from_real_clips(sign_data, tmp_path, command):
    own = write_subset(sign_data, tmp_path / "own", ["HELP", "YES", "BIRD", "DRINK"])
    changes = [*small_asl(own, tmp_path / "run"), "final_epochs=1", "members=2"]
    for verb in ("train", "test"):
        assert command("training", verb, CONFIGS / "asl.yaml", *changes)[0] == 0
    reader = load_reader(tmp_path / "run/model")
    clips = [clip for clip in wlasl.read_clips(own) if clip.split == "train"]
    assert np.mean([reader.read(c.source).glosses == c.glosses for c in clips]) > 0.8
    assert json.loads((tmp_path / "run/test.json").read_text())["test"]["top_1"] > 50


def test_foreign_signs_become_distractors_unless_the_model_has_them(sign_data, tmp_path, command):
    own = write_subset(sign_data, tmp_path / "own", ["HELP", "YES", "BIRD"])
    foreign = write_subset(sign_data, tmp_path / "foreign", ["BOOK", "GO", "BIRD", "DRINK"])
    changes = small_asl(own, tmp_path / "run")
    changes += [f"foreign_signs={{kind: wlasl_hands, folder: {foreign}}}"]
    changes += ["vocabulary.left_out=[drink]", "augmentation.foreign_signs=1"]
    assert command("training", "train", CONFIGS / "asl.yaml", *changes)[0] == 0
    reader = load_reader(tmp_path / "run/model")
    card = reader.card
    assert (card.vocabulary, card.distractors) == (("BIRD", "HELP", "YES"), ("BOOK", "GO"))

    def confidence(folder, gloss):
        clips = [clip for clip in wlasl.read_clips(folder) if clip.glosses == (gloss,)]
        return np.median([reader.read(clip.source).confidence for clip in clips])

    assert confidence(foreign, "BOOK") < 0.5 < confidence(own, "HELP")


def test_a_full_disk_spares_the_last_checkpoint_and_the_run_goes_on(toy, command, monkeypatch):
    config = toy("own", trainer={"epochs": 4, "validate_steps": 0}, search={"beams": [1]})
    with ExitStack() as disk:

        def fill(module):
            if module.current_epoch == 2:
                disk.enter_context(full_at(20_000))

        monkeypatch.setattr(TranslationModule, "on_train_epoch_start", fill)
        status, _, error = command("training", "train", config)
    assert (status, ".ckpt" in error) == (2, True)
    assert torch.load(config.parent / "run/checkpoints/latest.ckpt")["epoch"] == 1
    monkeypatch.undo()
    Experiment.read(config, []).train()
    assert load_reader(config.parent / "run/model").card.words


def test_a_full_disk_leaves_no_half_file_in_the_cache(phoenix, tmp_path, command):
    assert command("training", "prepare", phoenix[0])[0] == 0
    shutil.copytree(phoenix[0].parent / "cache/clips", tmp_path / "clips")
    with full_at(1000):
        assert command("training", "prepare", phoenix[0], f"cache={tmp_path}")[0] == 2
    assert list((tmp_path / "pictures").iterdir()) == []


def test_own_videos_and_an_elan_file_become_a_model_that_the_robot_loads(
    clip, tracked, tmp_path, command
):
    video, spans, t = VideoWriter(tmp_path / "signs.mp4"), [], 0.0
    for word in ("yes", "bird") * 4:
        pictures = [picture[::2, ::2].copy() for _, picture in clip(word)[::3]]
        spans.append(Span(round(1000 * t), round(1000 * t + 100 * len(pictures)), f"my {word}"))
        for picture in pictures:
            video.write(t, picture)
            t += 0.1
    video.close()
    write_elan(tmp_path / "signs.eaf", {"Gloss": Tier(tuple(spans))})
    changes = [f"corpus.folder={tmp_path}", f"out={tmp_path}/run", f"cache={tmp_path}/cache"]
    changes += ["trainer.epochs=15"]
    assert command("training", "train", CONFIGS / "own_signs.yaml", *changes)[0] == 0
    frames = tracked("bird")
    (final,) = footage.finals(footage.converse(frames, translation_model=f"{tmp_path}/run/model"))
    assert final.reading.text == "my bird"


def test_a_clip_is_scored_just_as_the_robot_reads_it():
    """One hand is lost for longer than is bridged, but not once the rest is cut out."""
    hands = utterance_of(np.stack(puppet.signing(2)), 4 / 3).hands
    hands[:, 0], hands[:, 1] = (hands[:, hands[0, :, 0, 1].argmin()].copy(),) * 2
    hands[:, 0, :, 0] += 0.6
    hands[20:40, 0] = hands[24:38, 1] = 0
    config, reader = (
        Experiment.read(CONFIGS / "own_signs.yaml", ["corpus.folder=."]).config,
        load_reader(MODELS / "dgs"),
    )
    examples = examples_of(config, [Clip("a", "", "test", ("HAUS",), source=Utterance(hands))])
    scored = recipe_of(reader.card).evaluate(config, reader.card, reader.network, examples)
    assert scored.outputs[0]["confidence"] == round(reader.read(Utterance(hands)).confidence, 4)


def test_the_logistic_curve_finds_overconfidence_and_survives_a_perfect_model():
    rng = np.random.default_rng(0)
    confidence = rng.uniform(0.05, 0.99, 4000)
    truth = confidence / (confidence + 3 * (1 - confidence))
    assert chance_of_right(confidence, rng.random(4000) < truth) == pytest.approx(truth, abs=0.04)
    assert chance_of_right(confidence, np.ones(4000, bool)).min() > 0.99
