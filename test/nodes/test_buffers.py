import os

import pytest

from sign_turntaking.nodes import buffers


@pytest.mark.parametrize(
    ("limit", "variables", "transports"),
    [
        (2**23, {}, "UDPv4?sockets_size=8388608"),
        (212992, {}, None),
        (2**23, {"FASTRTPS_DEFAULT_PROFILES_FILE": "mine.xml"}, None),
        (2**23, {"FASTDDS_BUILTIN_TRANSPORTS": "SHM"}, "SHM"),
    ],
)
def test_sockets_are_enlarged_only_where_that_helps_and_overrules_nobody(
    tmp_path, monkeypatch, limit, variables, transports
):
    (tmp_path / "limit").write_text(f"{limit}\n")
    monkeypatch.setattr(buffers, "_SYSTEM_LIMIT", tmp_path / "limit")
    monkeypatch.setattr(os, "environ", dict(variables))
    buffers.enlarge_buffers()
    assert os.environ.get("FASTDDS_BUILTIN_TRANSPORTS") == transports
