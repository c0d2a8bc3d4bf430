"""Takes the tracker's networks and their licence from MediaPipe's wheel, without installing it.

pip's and colcon's builds run this script. It needs only Python and pip.
"""

import argparse
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

# Importing the package could need libraries that are not installed yet.
_PINS = runpy.run_path(
    str(Path(__file__).parent / "sign_turntaking/perception/tracking/network_files.py")
)
_CHECKOUT_FOLDER: Path = _PINS["FOLDER"]
_NAMES: list[str] = list(_PINS["SHA256"])
_is_intact = _PINS["is_intact"]

# The networks are the same in every wheel, so one wheel serves all Pythons and platforms.
_DOWNLOAD = [
    "download",
    f"mediapipe=={_PINS['MEDIAPIPE_VERSION']}",
    "--no-deps",
    "--python-version=3.12",
    "--implementation=cp",
    "--abi=cp312",
    "--platform=manylinux_2_28_x86_64",
]


def fetch(folder: Path) -> None:
    """Fill the folder. pip is asked only if neither the folder nor the checkout has the files."""
    if not _faulty_files(folder):
        return
    if not _faulty_files(_CHECKOUT_FOLDER):
        _copy(_CHECKOUT_FOLDER, folder)
        return
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        wheel = _download(scratch)
        _unpack(wheel, scratch)
        if faulty := _faulty_files(scratch):
            sys.exit(f"error: in {wheel.name}, {faulty[0]} is missing or has the wrong SHA-256")
        _copy(scratch, folder)


def _faulty_files(folder: Path) -> list[str]:
    return [name for name in _NAMES if not _is_intact(folder / name)]


def _download(folder: Path) -> Path:
    command = [sys.executable, "-m", "pip", *_DOWNLOAD, "--quiet", "--dest", str(folder)]
    if subprocess.run(command, check=False).returncode != 0:
        sys.exit(
            "error: pip could not get the MediaPipe wheel that holds the tracker's networks. "
            "Name your index in PIP_INDEX_URL or pip.conf, or set PIP_NO_INDEX=1 and "
            f"PIP_FIND_LINKS to a folder with the wheel from: pip {' '.join(_DOWNLOAD)}"
        )
    return next(folder.glob("*.whl"))


def _unpack(wheel: Path, folder: Path) -> None:
    with ZipFile(wheel) as archive:
        for member in archive.namelist():
            name = Path(member).name
            if name in _NAMES:
                (folder / name).write_bytes(archive.read(member))


def _copy(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in _NAMES:
        shutil.copyfile(source / name, target / name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=_CHECKOUT_FOLDER, help="default: in this checkout"
    )
    fetch(parser.parse_args().folder)
