"""What a bag has recorded of the nodes' outputs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.messages import TOPICS
from sign_turntaking.recordings.bag_storage import open_storage


def read_events(path: Path, kind: type) -> Iterator[Any]:
    """The recorded events of one kind, such as `Decision`."""
    with open_storage(path) as storage:
        topics = {connection.topic for connection in storage.connections}
        for record in storage.records(topics, [TOPICS[kind][1]]):
            yield decode(kind, record.message())
