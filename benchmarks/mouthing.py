"""Whether the mouth tells apart synthetic signs that share their hand movement."""

import tempfile
from pathlib import Path
from typing import Any

from test.support.mouthing import right_sense, write_set


def measure(clips_per_sign: int = 100) -> dict[str, Any]:
    """The share of test clips whose sense is right. Chance within a pair is 50%."""
    with tempfile.TemporaryDirectory() as scratch:
        config = write_set(Path(scratch), clips_per_sign)
        return {
            "+".join(parts): right_sense(config, parts) for parts in (["hands"], ["hands", "mouth"])
        }
