"""Many taught signs: their cache, and loading them without holding up a node."""

import os
import shutil
from dataclasses import replace

import pytest

from sign_translation.kinds import load_reader
from sign_translation.meanings import Meaning
from sign_translation.signs import prototypes
from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core.bundled import find_model
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.parameters import NODE_SETTINGS, PipelineSettings
from sign_turntaking.teaching.example_cutter import ExampleCutter
from sign_turntaking.words import watcher
from sign_turntaking.words.translator import Translator

WORDS = ["aide", "banque", "salle de bain", "Élève"]


@pytest.fixture(scope="module")
def examples(demo_frames):
    return ExampleCutter(PipelineSettings()).from_recording("demo", demo_frames)


@pytest.fixture
def store(tmp_path, examples, monkeypatch):
    monkeypatch.setattr(prototypes, "_CACHED_FROM", 2)
    store = TaughtSigns(tmp_path / "signs")
    store.save(*(TaughtSign(word, [each]) for word, each in zip(WORDS, examples, strict=True)))
    return store


def load(store, change=lambda reader: None):
    """What a new process gives its lexicon, and how many signs it had to encode."""
    reader, given, encoded = load_reader(find_model("open")), {}, []
    change(reader)
    encode = reader.lexicon.prototype
    reader.lexicon.prototype = lambda each: encoded.append(each) or encode(each)
    reader.lexicon.set_prototypes = lambda means, stated: given.update(means)
    watcher.TaughtSignsWatcher(store, reader)
    return {word: mean.tolist() for word, mean in given.items()}, len(encoded)


def entries(store):
    return sorted(store.cache.glob("*/*"))


def test_signs_are_encoded_once_even_if_the_folder_is_copied(store, tmp_path):
    first, encoded = load(store)
    copy = shutil.copytree(store.folder, tmp_path / "copy", copy_function=shutil.copyfile)
    assert (encoded, load(TaughtSigns(copy))) == (4, (first, 0))


def test_a_damaged_or_unwritable_cache_changes_nothing(store):
    first, _ = load(store)
    flipped, swapped, pipe, folder = entries(store)
    shutil.copy(flipped, swapped)
    flipped.write_bytes(flipped.read_bytes()[:-1] + b"\x7f")
    pipe.unlink()
    os.mkfifo(pipe)
    folder.unlink()
    folder.mkdir()
    assert (load(store), load(store)) == ((first, 4), (first, 1))
    shutil.rmtree(store.cache)
    store.cache.touch()
    assert load(store) == (first, 4)


def test_other_examples_weights_or_encoding_are_encoded_anew(store, examples, monkeypatch):
    first, _ = load(store)
    elsewhere = TaughtSigns(store.folder.parent / "elsewhere")
    elsewhere.save(TaughtSign("aide", [examples[1]]))
    shutil.copy(elsewhere.file_of("aide"), store.folder)
    assert load(store) == (first | {"aide": first["banque"]}, 1)
    assert load(store, lambda reader: reader.network.arrays()["norm.weight"].fill(1))[1] == 4
    monkeypatch.setattr(prototypes, "ENCODING_VERSION", 0)
    assert load(store)[1] == 4


def test_a_removed_sign_leaves_no_trace(store):
    load(store)
    store.file_of("aide").unlink()
    assert (load(store)[1], len(entries(store))) == (0, 3)
    for word in WORDS[1:]:
        store.remove(word)
    assert list(store.folder.iterdir()) == []


def test_a_node_first_loads_what_it_cannot_do_without(store, examples, monkeypatch):
    store.save(replace(TaughtSign("non", examples[:1]), meaning=Meaning.NO))
    monkeypatch.setattr(watcher, "_SLICE_S", 0)
    values = {"translation_model": "open", "taught_signs": str(store.folder)}
    assert len(Translator(PipelineSettings(**values)).reader.words) == 5
    translator = Translator(NODE_SETTINGS["translation"](vocabulary="core,banque", **values))
    assert translator.reader.words == ["banque", "non"]
    translator.check(Question(QuestionKind.CHOICE, ("Salle de bain|ÉLÈVE",)))
    assert (len(translator.reader.words), translator.taught_signs.pending) == (4, 1)


def test_a_node_loads_the_rest_in_slices(store, monkeypatch):
    monkeypatch.setattr(watcher, "_SLICE_S", 1e-4)  # less than any sign takes
    reader = load_reader(find_model("open"))
    signs = watcher.TaughtSignsWatcher(store, reader, waits=False)
    assert len(reader.words) <= 1
    while signs.pending:
        signs.load_more()
    assert reader.words == WORDS
