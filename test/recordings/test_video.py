from itertools import islice

import av
import cv2
import numpy as np
import PIL.Image
import pytest
from PIL import ImageCms

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Pictures
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.pipeline import Pipeline
from sign_turntaking.recordings.sources import open_recording
from sign_turntaking.recordings.video import read_camera, read_video
from test.support import footage
from training.common.tracked_videos import read_frames

COUNT = 40


def film(path, codec="h264", pictures=None, **options):
    """By default, frame i has the shade 5 i."""
    if pictures is None:
        pictures = [np.full((32, 64, 3), 5 * index, np.uint8) for index in range(COUNT)]
    with av.open(str(path), "w", options=options) as container:
        settings = {
            "g": "10",
            "bf": "3",
            "b_strategy": "0",
            "sc_threshold": "1000000000",
            "qmax": "2",
        }
        stream = container.add_stream(codec, rate=25, options=settings)
        stream.width, stream.height = 64, 32
        stream.metadata["handler_name"] = "GebXrde"
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path


def read(path):
    """Each frame's number by its time, and by its shade."""
    frames = list(read_video(path))
    return [round(t * 25) for t, _ in frames], [round(image.mean() / 5) for _, image in frames]


def packet_places(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux(video=0) if packet.size]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.avi", "h264"),
        ("a.avi", "mpeg4"),
        ("a.asf", "h264"),
        ("a.h264", "h264"),
        ("a.ts", "h264"),
        ("a.mkv", "h264"),
    ],
)
def test_b_frames_come_in_order_and_on_time(tmp_path, name, codec, caplog):
    assert read(film(tmp_path / name, codec)) == (list(range(COUNT)), list(range(COUNT)))
    assert not caplog.text


@pytest.mark.parametrize("packet", [3, 0])
def test_a_bad_frame_is_skipped_and_counted(tmp_path, packet, caplog):
    path = film(tmp_path / "a.mp4")
    start, size = packet_places(path)[packet]
    data = path.read_bytes()
    path.write_bytes(data[:start] + bytes(size) + data[start + size :])
    times, shades = read(path)
    assert shades[-30:] == times[-30:] == list(range(10, COUNT))
    assert f"skipped {COUNT - len(shades)} of {COUNT} frames" in caplog.text


@pytest.mark.parametrize(("name", "said"), [("a.mp4", "skipped 20 of 40"), ("a.mkv", "is cut off")])
def test_a_video_that_is_cut_off_is_read_as_far_as_it_goes(tmp_path, name, said, caplog):
    path = film(tmp_path / name, movflags="faststart")
    start, size = packet_places(path)[20]
    path.write_bytes(path.read_bytes()[: start + size // 2])
    assert read(path) == (list(range(20)), list(range(20)))
    assert said in caplog.text


def test_a_video_with_no_readable_frame_says_so(tmp_path):
    path = film(tmp_path / "a.mp4", movflags="faststart")
    data, start = path.read_bytes(), packet_places(path)[0][0]
    path.write_bytes(data[:start].ljust(len(data), b"\0"))
    with pytest.raises(InputError, match="no readable frames"):
        read(path)


def test_time_runs_on_through_files_that_were_joined(tmp_path):
    path = film(tmp_path / "a.ts")
    path.write_bytes(path.read_bytes() * 2)
    times, shades = read(path)
    assert shades == 2 * list(range(COUNT))
    assert times == [*range(COUNT), *range(COUNT + 14, 2 * COUNT + 14)]


def test_a_tag_need_not_be_utf8(tmp_path):
    path = film(tmp_path / "a.mov")
    path.write_bytes(path.read_bytes().replace(b"GebXrde", "Gebärde".encode("latin-1")))
    assert read(path)[1] == list(range(COUNT))


@pytest.mark.parametrize(
    ("matrix", "shape", "corner"),
    [
        ((1, 0, 0, 1), (32, 64), (0, 0)),
        ((-1, 0, 0, 1), (32, 64), (0, -1)),
        ((1, 0, 0, -1), (32, 64), (-1, 0)),
        ((-1, 0, 0, -1), (32, 64), (-1, -1)),
        ((0, 1, -1, 0), (64, 32), (0, -1)),  # a phone held upright: a quarter turn clockwise
        ((0, -1, 1, 0), (64, 32), (-1, 0)),
        ((0, 1, 1, 0), (64, 32), (0, 0)),
        ((0, -1, -1, 0), (64, 32), (-1, -1)),
    ],
)
def test_every_turn_and_flip_of_the_display_matrix_is_applied(tmp_path, matrix, shape, corner):
    picture = np.zeros((32, 64, 3), np.uint8)
    picture[:16, :16] = 255
    path = film(tmp_path / "a.mp4", pictures=[picture] * 2)
    a, b, c, d = (value << 16 for value in matrix)
    stated = np.array([a, b, 0, c, d, 0, 0, 0, 1 << 30], ">i4").tobytes()
    data = path.read_bytes()
    start = data.index(b"tkhd") + 44
    path.write_bytes(data[:start] + stated + data[start + 36 :])
    shown = [(image.shape[:2], image[corner].min() > 200) for _, image in read_video(path)]
    assert shown == [(shape, True)] * 2


def test_a_folder_of_frames_may_have_twelve_bits_exif_or_a_colour_profile(tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), np.full((32, 64), 200 << 4, np.uint16))
    picture = PIL.Image.new("RGB", (64, 32), (200, 200, 200))
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Make] = "a camera"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for name in ("2.jpg", "3.png", "4.png"):
        picture.save(tmp_path / name, exif=exif, icc_profile=profile)
    assert [image.mean() for _, image in read_frames(tmp_path)] == pytest.approx([200] * 4, abs=1)


def film_with_sound(path, sound_at_s, pictures_at_s):
    with av.open(str(path), "w") as container:
        video = container.add_stream("h264", rate=25, width=64, height=32)
        sound = container.add_stream("aac", rate=48000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 48000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 48000, round(48000 * sound_at_s)
        container.mux(sound.encode(silence) + sound.encode())
        for index in range(10):
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 64, 3), np.uint8), format="rgb24")
            frame.pts = round(25 * pictures_at_s) + index
            container.mux(video.encode(frame))
        container.mux(video.encode())
    return path


@pytest.mark.parametrize(
    ("name", "sound_at_s", "pictures_at_s", "first_s"),
    [
        ("a.mp4", 0, 1.6, 1.6),
        ("a.mov", 0, 1.6, 1.6),
        ("a.mkv", 0, 1.6, 1.6),
        ("a.ts", 600, 601.6, 1.6),
        ("a.mp4", 1.6, 0, 0),
        ("a.mp4", 0, 0, 0),
    ],
)
def test_times_count_from_the_earliest_stream(tmp_path, name, sound_at_s, pictures_at_s, first_s):
    path = film_with_sound(tmp_path / name, sound_at_s, pictures_at_s)
    expected = first_s + np.arange(10) / 25
    assert [t for t, _ in read_video(path)] == pytest.approx(expected, abs=0.025)
    first, *_, last = open_recording([path])
    assert last.t - first.t == pytest.approx(expected[-1], abs=0.025)  # as the results count


def film_at(path, codec, rate, kind=None, **options):
    with av.open(str(path), "w", format=kind) as container:
        stream = container.add_stream(codec, rate=rate, width=64, height=32, options=options)
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for _ in range(10):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 64, 3), "B"))))
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec", "options", "said"),
    [
        ("a.mjpeg", "mjpeg", {}, "no frame rate"),
        ("a.dat", "mjpeg", {"kind": "image2pipe"}, "no frame rate"),
        ("a.bin", "mjpeg", {"kind": "mpjpeg"}, "no frame rate"),
        ("a.hevc", "hevc", {"x265-params": "vui-timing-info=0:log-level=none"}, "no frame rate"),
        ("a.h264", "h264", {}, "1000 fps"),
        ("a.avi", "mpeg4", {}, "1000 fps"),
        ("a.avi", "h264", {}, "1000 fps"),
        ("a.mp4", "h264", {}, "1000 fps"),
        ("a.mkv", "h264", {}, "1000 fps"),
    ],
)
def test_a_missing_or_impossible_rate_must_be_given(tmp_path, name, codec, options, said):
    path = film_at(tmp_path / name, codec, 1000, **options)
    with pytest.raises(InputError, match=rf"{name}: states {said}.*--fps"):
        open_recording([path])
    assert [item.t for item in open_recording([path], fps=10)] == pytest.approx(np.arange(10) / 10)


def test_a_browsers_video_keeps_its_stamps_whatever_rate_it_states(tmp_path):
    stamps_ms = [0, 1, 2, 70, 104, 135, 171, 200]
    with av.open(str(tmp_path / "a.webm"), "w") as container:
        stream = container.add_stream("libvpx", rate=1000, width=64, height=32)
        for stamp in stamps_ms:
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 64, 3), np.uint8))
            frame.pts = stamp
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    assert [round(t * 1000) for t, _ in read_video(tmp_path / "a.webm")] == stamps_ms


@pytest.mark.parametrize(("name", "fps"), [("0", 30), ("a.mp4", 0), ("a.mp4", 1000)])
def test_a_rate_is_taken_only_where_it_makes_sense(name, fps):
    with pytest.raises(InputError, match=r"leave out --fps|above 0 and up to 300"):
        open_recording([name], fps=fps)


class Webcam:
    """V4L2 as OpenCV drives it: the reader holds a buffer, and a frame needs a free one."""

    def __init__(self, device):
        self.buffers, self.frame = 4, 0

    def set(self, name, value):
        self.buffers = value if name == cv2.CAP_PROP_BUFFERSIZE else self.buffers

    def grab(self):
        self.frame += 1 if self.buffers > 1 else 2
        return True

    def retrieve(self):
        return True, np.full((8, 8, 3), self.frame, np.uint8)

    isOpened = release = retrieve  # noqa: N815


def test_a_webcam_gives_every_frame_and_opencv_keeps_its_log_level(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)
    log = getattr(cv2.utils, "logging", cv2)
    level = log.getLogLevel()
    assert [image.max() for _, image in islice(read_camera("0"), 3)] == [1, 2, 3]
    assert log.getLogLevel() == level > 0


def test_a_sign_soon_after_a_late_start_is_understood_at_its_time(clip):
    late = [Pictures(1.5 + t, (image,)) for t, image in clip("student")]
    events = Pipeline(PipelineSettings()).run([Pictures(0.0, late[0].images), *late])
    (said,) = footage.finals(events)
    assert (said.reading.text, said.reading.understood) == ("student", True)
    assert said.start == pytest.approx(1.8, abs=0.3)
