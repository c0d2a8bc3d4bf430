"""The icons that a label may name: the Lucide set, from its Python package."""

from functools import cache
from importlib.resources import files
from zipfile import ZipFile


@cache
def icons() -> dict[str, bytes]:
    """Each one's SVG file, by its name."""
    with files("lucide").joinpath("lucide.zip").open("rb") as file, ZipFile(file) as archive:
        return {name.removesuffix(".svg"): archive.read(name) for name in archive.namelist()}
