"""How to tell that two clips are the same one."""

import hashlib
import re

import numpy as np

from sign_translation.inputs.utterance import Utterance
from training.common.hashes import file_hash
from training.translation.data.clip import Clip, Footage

_MEDIA_SUFFIX = re.compile(r"\.(mp4|m4v|mov|mkv|avi|webm|mpe?g|npy)$")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def bare_name(name: str) -> str:
    return _MEDIA_SUFFIX.sub("", name.casefold().rpartition("/")[2])


def content(clip: Clip) -> str:
    """The same for copies of a clip under other names. Without data, the name has to do."""
    source = clip.source
    if isinstance(source, Utterance | np.ndarray):
        array = source.hands if isinstance(source, Utterance) else source
        is_empty = not array.size  # as are all clips in which no hand was found
        return digest(clip.name) if is_empty else hashlib.sha256(array.tobytes()).hexdigest()[:12]
    file = source.path if isinstance(source, Footage) else source
    if file is None or not file.exists():
        return digest(clip.name)
    span = (source.start_s, source.end_s) if isinstance(source, Footage) else ()
    return digest(f"{file_hash(file)} {span}")


def marks(clip: Clip) -> tuple[str, str]:
    """Either finds a clip in another corpus, where it may be features, or encoded anew."""
    return content(clip), digest(f"{bare_name(clip.name)} {clip.signer.casefold()}")
