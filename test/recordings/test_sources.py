from dataclasses import replace

import numpy as np
import pytest
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from sign_translation.common.errors import InputError
from sign_turntaking.core import keypoints as kp
from sign_turntaking.core.events import RobotActive
from sign_turntaking.core.keypoints import Hands
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.recordings import keypoint_files
from sign_turntaking.recordings.bag_writer import BagWriter, typestore
from sign_turntaking.recordings.sources import Backdrops, open_recording
from sign_turntaking.recordings.video import VideoWriter, read_video


def image_bag(path, topics, storage=StoragePlugin.SQLITE3, compression=None):
    store = typestore()
    encoder = Encoder(store.types.__getitem__, np.asarray)
    writer = Writer(path, version=8, storage_plugin=storage)
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        for shade, topic in enumerate(topics):
            connection = writer.add_connection(topic, "sensor_msgs/msg/Image", typestore=store)
            for index in range(3):
                pixels = np.full(4, shade, np.uint8)
                image = store.types[connection.msgtype](
                    encoder.header(5 + index / 10), 2, 2, "mono8", 0, 2, pixels
                )
                writer.write(
                    connection,
                    index * 10 - shade + 1,
                    store.serialize_cdr(image, connection.msgtype),
                )
    return path


@pytest.mark.parametrize(
    ("storage", "compression"),
    [
        (StoragePlugin.SQLITE3, None),
        (StoragePlugin.SQLITE3, CompressionMode.FILE),
        (StoragePlugin.MCAP, CompressionMode.STORAGE),
    ],
)
def test_image_bags_of_any_storage_are_read(tmp_path, storage, compression):
    bag = image_bag(tmp_path / "bag", ["/cam"], storage, compression)
    assert [item.t for item in open_recording([str(bag)])] == pytest.approx([5, 5.1, 5.2])
    assert Backdrops(str(bag)).at(5.1)[0].shape == (2, 2, 3)


def test_several_image_topics_are_listed_and_can_be_chosen(tmp_path):
    bag = str(image_bag(tmp_path / "bag", ["/left", "/right"]))
    with pytest.raises(InputError, match="choose a topic with --topic; its topics: /left, /right"):
        open_recording([bag])
    assert [image.max() for image in next(open_recording([bag], ["/left", "/right"])).images] == [
        0,
        1,
    ]


def test_a_bag_keeps_its_order_and_is_read_without_its_metadata(tmp_path, demo_frames):
    events = [demo_frames[0], RobotActive(True), demo_frames[1], demo_frames[2], RobotActive(False)]
    writer = BagWriter(tmp_path / "bag", {})
    for event in events:
        writer.write(event)
    writer.close()
    (tmp_path / "bag/metadata.yaml").unlink()
    read = open_recording([str(tmp_path / "bag")])
    assert [getattr(e, "t", e) for e in read] == [getattr(e, "t", e) for e in events]


def test_a_bag_that_is_cut_off_is_read_as_far_as_it_goes(tmp_path, demo_frames, caplog):
    writer = BagWriter(tmp_path / "bag", {})
    for index, frame in enumerate(demo_frames * 4):
        writer.write(replace(frame, t=index / 30))
    writer.close()
    (storage,) = (tmp_path / "bag").glob("*.mcap")
    storage.write_bytes(storage.read_bytes()[:1_500_000])
    times = [frame.t for frame in open_recording([str(tmp_path / "bag")])]
    assert 100 < len(times) < 4 * len(demo_frames)
    assert times == pytest.approx(np.arange(len(times)) / 30)
    assert "is cut off" in caplog.text
    storage.write_bytes(storage.read_bytes()[:5000])
    with pytest.raises(InputError, match="cut off before its first message"):
        open_recording([str(tmp_path / "bag")])


def test_a_long_pose_file_is_read_in_chunks_and_whole(sign_data, monkeypatch):
    def read():
        return list(keypoint_files.read(sign_data / "pose_files/mediapipe.pose").frames())

    whole = read()
    monkeypatch.setattr(keypoint_files, "_CHUNK", 17)
    assert len(whole) > 34
    np.testing.assert_equal(read(), whole)


def test_a_video_keeps_its_uneven_times_whatever_its_name(tmp_path):
    path = tmp_path / "a: ملف 1.mp4"
    writer = VideoWriter(path)
    for t in (0, 0.02, 0.5, 0.6):
        writer.write(t, np.zeros((32, 48, 3), np.uint8))
    writer.close()
    assert [t for t, _ in read_video(path)] == pytest.approx([0, 0.02, 0.5, 0.6], abs=1e-3)


@pytest.mark.parametrize("name", ["mediapipe.pose", "openpose.pose"])
def test_pose_files_give_a_partner_who_signs(sign_data, name):
    frames = list(open_recording([str(sign_data / "pose_files" / name)]))
    assert frames[24].t == pytest.approx(1.0)
    signing = [f.partner for f in frames if f.partner and f.partner.hands == Hands.MOVING]
    assert len(signing) > 20
    for hand, wrist in zip(kp.HANDS, kp.WRISTS, strict=True):
        apart = [
            abs(s.points[hand.start, :2] - s.points[wrist, :2])
            for s in signing
            if s.points[hand].any()
        ]
        assert not apart or np.median(apart) < 0.05
