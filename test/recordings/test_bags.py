import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from rosbags import rosbag1
from rosbags.interfaces import QosDurability
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import (
    Action,
    Decision,
    Floor,
    Framing,
    Holder,
    Playing,
    RobotActive,
    Saying,
    SayingState,
)
from sign_turntaking.recordings.bag_writer import BagWriter, typestore
from sign_turntaking.recordings.elan import ElanFile
from sign_turntaking.recordings.sources import open_recording, video_files
from test.support.bags import read_events

JPEG = "sensor_msgs/msg/CompressedImage"
PICTURE = cv2.imencode(".jpg", np.full((8, 8, 3), 90, np.uint8))[1].ravel()
TIMES = [100 + index / 10 for index in range(30)]


def header_stamp(store, t):
    return store.types["builtin_interfaces/msg/Time"](*divmod(round(t * 1e9), 10**9))


def write_bag(path, stamps=TIMES, storage=StoragePlugin.MCAP, packing=None, add=lambda bag: None):
    """usb_cam's compressed topic, logged at TIMES."""
    writer = Writer(path, version=8, storage_plugin=storage)
    if packing:
        writer.set_compression(packing, CompressionFormat.ZSTD)
    with writer:
        add(writer)
        write_camera(writer, "/camera1/image_compressed", stamps)
    return path


def write_camera(writer, topic, stamps, logged_at=TIMES):
    store = typestore()
    camera = writer.add_connection(topic, JPEG, typestore=store)
    for logged, stamp in zip(logged_at, stamps, strict=True):
        header = store.types["std_msgs/msg/Header"](header_stamp(store, stamp), "")
        data = store.serialize_cdr(store.types[JPEG](header, "jpeg", PICTURE), JPEG)
        writer.write(camera, round(logged * 1e9), data)


def times(path, topics=()):
    return pytest.approx([item.t for item in open_recording([str(path)], topics)], abs=1e-6)


@pytest.mark.parametrize("storage", StoragePlugin)
@pytest.mark.parametrize("packing", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
def test_a_bag_is_read_whatever_became_of_its_metadata(tmp_path, storage, packing):
    bag = write_bag(tmp_path / "bag", storage=storage, packing=packing)
    bag = bag.rename(tmp_path / "take #2?")
    (part,) = bag.glob("bag*")
    (bag / f"._{part.name}").write_bytes(b"\0\5\26\7 Mac OS X")
    assert times(bag) == times(part).expected == TIMES
    metadata = bag / "metadata.yaml"
    for rest in (metadata.read_bytes()[:90], b"", bytes(50)):
        metadata.write_bytes(rest)
        assert times(bag) == TIMES
    metadata.unlink()
    assert times(bag) == TIMES


def test_a_missing_part_is_named(tmp_path):
    bag = write_bag(tmp_path / "bag")
    shutil.move(bag / "bag.mcap", tmp_path)
    with pytest.raises(InputError, match=r"lists bag\.mcap, which is missing"):
        times(bag)


@pytest.mark.parametrize("storage", StoragePlugin)
def test_other_topics_do_no_harm(tmp_path, storage):
    def add(writer):
        digest = "RIHS01_" + "0" * 64
        service = "bool on\n---\nbool done\n"
        writer.add_connection("/s/_service_event", "a/srv/S_Event", msgdef=service, rihs01=digest)
        writer.add_connection("/b", "a/msg/B", msgdef="a/Unknown part", rihs01=digest)
        writer.add_connection("/silent", "sign_turntaking/msg/Signers", typestore=typestore())

    assert times(write_bag(tmp_path / "bag", storage=storage, add=add)) == TIMES


def test_a_damaged_message_is_skipped_and_counted(tmp_path, caplog):
    bag = write_bag(tmp_path / "bag", storage=StoragePlugin.SQLITE3)
    with closing(sqlite3.connect(bag / "bag.db3")) as database, database:
        database.execute("UPDATE messages SET data = substr(data, 1, 30) WHERE id = 2")
    assert times(bag) == TIMES[:1] + TIMES[2:]
    assert "skipped 1 messages" in caplog.text


def test_a_ros1_bag_is_read(tmp_path):
    store, path = get_typestore(Stores.ROS1_NOETIC), tmp_path / "old.bag"
    with rosbag1.Writer(path) as writer:
        camera = writer.add_connection("/camera/compressed", JPEG, typestore=store)
        for t in TIMES:
            header = store.types["std_msgs/msg/Header"](0, header_stamp(store, t), "")
            data = store.serialize_ros1(store.types[JPEG](header, "jpeg", PICTURE), JPEG)
            writer.write(camera, round(t * 1e9), data)
    assert times(path) == TIMES
    assert video_files([str(path)]) == []


@pytest.mark.parametrize("stamps", [[0] * 30, [7] * 30, [int(t) for t in TIMES]])
def test_stamps_that_stand_still_give_way_to_the_bags_times(tmp_path, stamps, caplog):
    assert times(write_bag(tmp_path / "bag", stamps)) == TIMES
    assert "stamps that do not advance" in caplog.text


@pytest.mark.parametrize(
    "stamp",
    [
        lambda t: t // 1 + t % 1 / 1e3,  # microseconds in `nanosec`
        lambda t: t // 1 + t % 1 / 1e6,  # milliseconds in it
        lambda t: t / 1e3,  # a clock of microseconds taken for one of nanoseconds
        lambda t: t * 1e3,  # milliseconds in `sec`
    ],
)
def test_stamps_in_a_wrong_unit_give_way_to_the_bags_times(tmp_path, stamp, caplog):
    assert times(write_bag(tmp_path / "bag", list(map(stamp, TIMES)))) == TIMES
    assert "as if in a wrong unit; using the times at which they were recorded" in caplog.text


def test_stamps_stay_when_a_bag_was_recorded_at_another_speed(tmp_path, caplog):
    stamps = [t / 10 for t in TIMES]
    assert times(write_bag(tmp_path / "bag", stamps)) == stamps
    assert not caplog.text


def test_a_bag_with_no_usable_time_is_refused(tmp_path):
    with Writer(tmp_path / "bag", version=8) as writer:
        write_camera(writer, "/camera", [0] * 30, logged_at=[t / 1e4 for t in TIMES])
    with pytest.raises(InputError, match="do not advance, and were not recorded as they came"):
        times(tmp_path / "bag")


def test_cameras_with_different_clocks_are_paired_by_the_bags_times(tmp_path):
    since_boot = [t - 90 for t in TIMES]
    bag = write_bag(tmp_path / "bag", add=lambda writer: write_camera(writer, "/b", since_boot))
    *_, last = open_recording([str(bag)], ["/camera1/image_compressed", "/b"])
    assert [image.shape for image in last.images] == [(8, 8, 3)] * 2


@pytest.mark.parametrize("jump_s", [-90, 1.7e9])
def test_time_runs_on_where_the_cameras_clock_was_set(tmp_path, jump_s):
    bag = write_bag(tmp_path / "bag", TIMES[:10] + [t + jump_s for t in TIMES[10:]])
    assert times(bag) == TIMES[:10] + [t + 0.5 for t in TIMES[10:]]


def test_all_results_agree_when_stamps_start_again(tmp_path, demo_frames, command):
    frames = [replace(frame, t=frame.t + 1000) for frame in demo_frames[:120]]
    with closing(BagWriter(tmp_path / "looped", {})) as writer:
        for frame in frames * 2:
            writer.write(frame)
    out = tmp_path / "out"
    assert command("sign-turntaking", "run", tmp_path / "looped", "--out", out)[0] == 0
    length_s = frames[-1].t - frames[0].t
    events = map(json.loads, (out / "events.jsonl").read_text().splitlines())
    first, second = (event["t"] for event in events if event.get("action") == "claim")
    assert second - first == pytest.approx(length_s + 0.6, abs=0.07)
    marked = [
        span.start_ms / 1000
        for span in ElanFile.read(out / "annotations.eaf").tiers["decisions"].spans
    ]
    assert marked == pytest.approx([first, second], abs=0.002)
    stored = [d.t for d in read_events(out / "bag", Decision) if d.action == Action.CLAIM]
    assert np.subtract(stored, frames[0].t) == pytest.approx([first, second], abs=0.002)
    summary = json.loads((out / "summary.json").read_text())
    assert summary["turns"] == 2
    assert summary["seconds"] == pytest.approx(2 * length_s + 0.6, abs=0.002)


def test_our_bags_store_which_topics_are_latched(tmp_path, demo_frames):
    with closing(BagWriter(tmp_path / "bag", {})) as writer:
        writer.write(demo_frames[0])
        writer.write(Floor(0.0, Holder.NOBODY, None, Framing.READY))
        writer.write(RobotActive(True))
    for path in (tmp_path / "bag", tmp_path / "bag/bag.mcap"):
        with Reader(path) as reader:
            stored = {c.topic: c.ext.offered_qos_profiles[0].durability for c in reader.connections}
        assert stored == {
            "/sign/keypoints": QosDurability.VOLATILE,
            "/sign/floor": QosDurability.TRANSIENT_LOCAL,
            "/sign/robot/active": QosDurability.TRANSIENT_LOCAL,
        }


def test_what_the_robot_signed_or_played_counts_as_its_activity(tmp_path, demo_frames):
    signing = Saying(1, SayingState.SIGNING, ("hello",))
    reports = [signing, Playing(True), replace(signing, state=SayingState.FINISHED), Playing(False)]
    with closing(BagWriter(tmp_path / "bag", {})) as writer:
        for event in [*demo_frames[:30], *reports]:
            writer.write(event)
    replayed = [
        each for each in open_recording([tmp_path / "bag"]) if isinstance(each, RobotActive)
    ]
    assert [each.active for each in replayed] == [True, True, True, False]
