import av
import cv2
import numpy as np
import PIL.Image
import pytest
from PIL import ImageCms

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.video import read_frames, read_video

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
    _, shades = read(path)
    assert shades[-30:] == list(range(10, COUNT))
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
