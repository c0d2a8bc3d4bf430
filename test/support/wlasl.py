"""A few of WLASL's clips as a corpus of their own, since reading all takes long."""

from collections.abc import Iterable
from pathlib import Path


def write_subset(
    sign_data: Path,
    folder: Path,
    glosses: Iterable[str],
    split: str | None = None,
    count: int | None = None,
) -> Path:
    source = sign_data / "wlasl_hands"
    header, *lines = (source / "index.csv").read_text().splitlines()
    by_gloss: dict[str, list[str]] = {gloss: [] for gloss in glosses}
    for line in lines:
        _, gloss, _, its_split, *_ = line.split(",")
        if gloss.upper() in by_gloss and split in (None, its_split):
            by_gloss[gloss.upper()].append(line)
    kept = [line for each in by_gloss.values() for line in each[:count]]
    return _write(source, folder, [header, *kept])


def write_sample(source: Path, folder: Path, step: int) -> Path:
    """Every `step`-th clip of any set with an `index.csv` and a `clips.npz`."""
    header, *lines = (source / "index.csv").read_text().splitlines()
    return _write(source, folder, [header, *lines[::step]])


def _write(source: Path, folder: Path, lines: list[str]) -> Path:
    folder.mkdir()
    (folder / "index.csv").write_text("\n".join(lines))
    (folder / "clips.npz").symlink_to(source / "clips.npz")
    return folder


def small_asl(corpus: Path, out: Path) -> list[str]:
    """The changes that make `asl.yaml` train in seconds, with no pre-training and no videos."""
    return [
        f"corpus.folder={corpus}",
        f"out={out}",
        "init_from=''",
        "combined=null",
        "vocabulary.extra_signs=[]",
        "architecture={width: 48, feed_forward: 64}",
        "trainer={epochs: 15, batch_size: 8, validate_steps: 0}",
        "final_epochs=0",
        "members=1",
    ]
