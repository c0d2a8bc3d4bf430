import os
import shutil
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader
from rosbags.rosbag2 import Reader

from sign_turntaking.core.keypoints import Frame
from sign_turntaking.outputs.provenance import start_from_recorded
from sign_turntaking.parameters import Parameters
from sign_turntaking.recordings import bag_writer
from sign_turntaking.recordings.bag import read_inputs
from sign_turntaking.recordings.bag_writer import BagWriter, read_about

ABOUT = {"parameters": {"preset": "patient"}}


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def write_frames(writer, numbers):
    for number in numbers:
        writer.write(Frame(100 + number / 30, (640, 480)))


def numbers_in(bag):
    return [round((frame.t - 100) * 30) for frame in read_inputs(bag)]


@pytest.fixture(autouse=True)
def quick_syncs(monkeypatch):
    monkeypatch.setattr(bag_writer, "SYNC_S", 0.005)


@pytest.fixture
def bag(tmp_path, monkeypatch):
    """Two full files of 60 frames each, and a last one of 5. Beside it is its first metadata."""
    monkeypatch.setattr(bag_writer, "MAX_FILE_BYTES", 10**9)
    folder = tmp_path / "day_2"
    with closing(BagWriter(folder, ABOUT)) as writer:
        shutil.copy(folder / "metadata.yaml", tmp_path)
        for part in (1, 2):
            write_frames(writer, range(60 * part - 60, 60 * part))
            bag_writer.MAX_FILE_BYTES = 4000
            wait_until(lambda: f"_2_{part}.mcap" in (folder / "metadata.yaml").read_text())  # noqa: B023
            bag_writer.MAX_FILE_BYTES = 10**9
        write_frames(writer, range(120, 125))
    return folder


def test_a_long_bag_goes_on_in_new_files_which_other_readers_take(bag):
    with Reader(bag) as reader:
        assert (reader.message_count, len(list(reader.messages()))) == (125, 125)
        assert reader.duration / 1e9 == pytest.approx(124 / 30)
    with (bag / "day_2_1.mcap").open("rb") as file:
        assert len(list(make_reader(file, validate_crcs=True).iter_messages())) == 60
    assert numbers_in(bag) == list(range(125))


@pytest.mark.parametrize("tail", [b"", bytes(4096), np.random.default_rng(0).bytes(4096)], ids=len)
def test_whatever_a_power_cut_leaves_of_the_last_file_opens(bag, tail):
    shutil.copy(bag.parent / "metadata.yaml", bag)  # which lists only the first file
    if tail:
        (bag / "metadata.yaml").write_bytes(tail)
    last = bag / "day_2_2.mcap"
    whole, counts = last.read_bytes(), []
    for size in [0, 3, 8, *range(20, len(whole), len(whole) // 12), len(whole) - 1]:
        last.write_bytes(whole[:size] + tail)
        numbers = numbers_in(bag)
        assert read_about(bag) == ABOUT
        assert numbers == list(range(len(numbers)))
        counts.append(len(numbers))
    assert (counts[0], counts[-1], counts) == (120, 125, sorted(counts))


def test_the_settings_outlast_the_metadata(bag):
    (bag / "day_2_2.mcap").write_bytes(b"")
    (bag / "metadata.yaml").write_bytes(bytes(500))
    assert read_about(bag) == ABOUT
    (bag / "metadata.yaml").unlink()
    assert read_about(bag) == read_about(bag / "day_2_1.mcap") == ABOUT


def test_a_change_of_settings_outlasts_the_metadata_and_is_told(tmp_path, capsys):
    change = {"after_s": 3700, "part": "parameters", "name": "preset", "value": "quick"}
    with closing(BagWriter(tmp_path / "bag", ABOUT)) as writer:
        write_frames(writer, range(5))
        writer.note_changes([change])
        wait_until(lambda: "changes" in read_about(tmp_path / "bag"))
        wait_until(lambda: b"quick" in (tmp_path / "bag/bag.mcap").read_bytes())
        left = shutil.copy(tmp_path / "bag/bag.mcap", tmp_path)
    assert start_from_recorded(Parameters(), [Path(left)]).preset == "patient"
    assert "preset became 'quick' after 1:01:40" in capsys.readouterr().out


def test_frames_reach_the_disk_unasked_and_a_slow_disk_holds_none_up(tmp_path, monkeypatch):
    folder, synced_sizes, disk_is_done = tmp_path / "bag", [0], threading.Event()

    def slow_sync(descriptor):
        synced_sizes.append((folder / "bag.mcap").stat().st_size)
        assert disk_is_done.wait(30)

    with closing(BagWriter(folder, {})) as writer:
        monkeypatch.setattr(os, "fsync", slow_sync)
        wait_until(lambda: synced_sizes[-1])
        write_frames(writer, range(30))
        disk_is_done.set()
        wait_until(lambda: synced_sizes[-1] > synced_sizes[1])
        (tmp_path / "left.mcap").write_bytes((folder / "bag.mcap").read_bytes()[: synced_sizes[-1]])
    assert numbers_in(tmp_path / "left.mcap") == list(range(30))
