"""Cells that are safe to open in a spreadsheet."""

from typing import Any


def as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, also after white space."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
