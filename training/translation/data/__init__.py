"""Corpora of labelled clips, for the translation network: reading, splitting and auditing them."""

__all__ = [
    "audit",
    "clip",
    "config",
    "corpus",
    "dgs30",
    "homonym_lists",
    "identity",
    "invented",
    "subset",
    "tracked",
    "tracking_table",
    "wlasl",
]
