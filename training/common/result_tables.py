"""Result tables, as Markdown to read and as CSV to compute with."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sign_translation.common.atomic import atomic_write, write_text
from sign_turntaking.core.spreadsheets import as_text

# A cell is text, a number, None, or a figure: a dict of "mean" and any of "sd", "low" and "high".
Row = dict[str, Any]


def write_table(stem: Path, title: str, rows: Sequence[Row], remarks: Sequence[str] = ()) -> str:
    """Write STEM.md and STEM.csv, where a figure's parts get columns of their own."""
    header = list(rows[0]) if rows else []
    lines = [
        header,
        ["---"] * len(header),
        *([_shown(row.get(name)) for name in header] for row in rows),
    ]
    text = f"# {_shown(title)}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
    text += "".join(f"\n{_shown(remark)}\n" for remark in remarks)
    write_text(stem.with_suffix(".md"), text)
    write_csv(stem.with_suffix(".csv"), header, rows)
    return text


def write_csv(path: Path, header: Sequence[str], rows: Sequence[Row]) -> None:
    flat = [_flat(row) for row in rows]
    columns = [
        c for name in header for c in (name, *(f"{name} {p}" for p in ("sd", "low", "high")))
    ]
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(
            file, [c for c in columns if c in header or any(c in r for r in flat)]
        )
        writer.writeheader()
        writer.writerows(flat)


def _shown(cell: Any) -> str:
    if isinstance(cell, dict):
        spread = f" ± {cell['sd']:.3f}" if cell.get("sd") is not None else ""
        interval = (
            f" [{cell['low']:.3f}, {cell['high']:.3f}]" if cell.get("low") is not None else ""
        )
        return f"{cell['mean']:.3f}{spread}{interval}"
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return "" if cell is None else re.sub(r"[\\|<>\[\]*`]", r"\\\g<0>", " ".join(str(cell).split()))


def _flat(row: Row) -> Row:
    flat: Row = {}
    for name, cell in row.items():
        if isinstance(cell, dict):
            parts = {part: value for part, value in cell.items() if value is not None}
            flat |= {name if part == "mean" else f"{name} {part}": v for part, v in parts.items()}
        else:
            flat[name] = as_text(cell)
    return flat
