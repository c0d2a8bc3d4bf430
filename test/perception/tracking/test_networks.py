import gzip

import numpy as np
import pytest

from sign_turntaking.perception.tracking import networks
from sign_turntaking.perception.tracking.networks import Network


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def output():
    network = Network("hand_recrop", outputs=1, threads=1, precision="f32")
    crop = np.random.default_rng(0).integers(0, 256, (network.side, network.side, 3), np.uint8)
    return network.infer(crop)[0].tolist()


def test_a_network_is_compiled_once(cache, monkeypatch):
    first = output()
    monkeypatch.delattr(networks, "_prepared")
    assert output() == first


@pytest.mark.parametrize("damage", ["emptied", "cut off", "a flipped bit"])
def test_a_damaged_cache_is_made_again(cache, damage):
    first = output()
    (file,) = cache.glob("*/*")
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes({"emptied": b"", "cut off": data[:1000], "a flipped bit": data}[damage])
    assert output() == first
    assert gzip.decompress(file.read_bytes())


def test_a_cache_that_cannot_be_written_costs_only_time(cache):
    cache.write_text("a file, so that no folder can be made")
    assert np.isfinite(output()).all()
