"""The sentences of PHOENIX's 2012 release whose hands and nose are tracked. They have no text."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from sign_translation.common.errors import InputError
from training.common.unpacking import unpacked
from training.translation.data.clip import Clip, Footage, glosses_of

_TRACKING = "20110111-annotated-groundtruth.xml"
_CORPUS = "rwth-phoenix-full-20120323.corpus"
_FRAMES = "tracking-groundtruth-sequences"
_NOSE_LEFT_RIGHT = ("2", "0", "1")  # a point's attribute n


def read_clips(folder: Path) -> list[Clip]:
    corpus = _parse(folder / _CORPUS)
    segments = {each.get("name"): each.find("segment") for each in corpus.iter("recording")}
    clips = []
    for video in _parse(folder / _TRACKING).iter("video"):
        name = video.get("name")
        segment = segments.get(name)
        glosses = () if segment is None else glosses_of(segment.findtext("orth", ""))
        if segment is None or not glosses:
            raise InputError(f"{folder / _CORPUS}: has no glosses for {name}")
        signer = segment.xpath("string(*[@name]/@name)")
        footage = Footage(folder / _FRAMES / name, tracking=_positions(video, folder / _TRACKING))
        clips.append(Clip(name, signer, "", glosses, source=footage))
    return clips


def _parse(path: Path) -> Any:
    """As it is published, with gzip, or unpacked."""
    packed = path.with_name(f"{path.name}.gz")
    parser = etree.XMLParser(resolve_entities=False)
    try:
        with unpacked(packed, gzip.open) if packed.exists() else path.open("rb") as file:
            return etree.parse(file, parser).getroot()
    except (etree.XMLSyntaxError, EOFError, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: not a whole XML file: {error}") from None


def _positions(video: Any, path: Path) -> NDArray[np.float32]:
    """(T, 3, 2), in pixels."""
    try:
        frames = {
            int(frame.attrib["number"]): {p.get("n"): (p.get("x"), p.get("y")) for p in frame}
            for frame in video.iterchildren(etree.Element)
        }
        places = [[frames[number][n] for n in _NOSE_LEFT_RIGHT] for number in range(len(frames))]
        return np.asarray_chkfinite(places, np.float32)
    except (KeyError, ValueError):
        raise InputError(f"{path}: {video.get('name')}: a frame or a point is missing") from None
