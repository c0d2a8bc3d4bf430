"""Index tables, as people and spreadsheets save them."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sign_translation.common.errors import InputError

_SEPARATORS = ",;\t|"
_OFTEN_UNQUOTED = "\t|"  # text has none of these, so many programs write its quotes as they are


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8; save it as UTF-8, or 'CSV UTF-8'") from None


def read_table(
    path: Path, columns: Sequence[str], other_names: Mapping[str, str] | None = None
) -> list[dict[str, str]]:
    """The rows, keyed by the lower-case header, which is the first line that has all `columns`.

    A column that is absent may go by one of its `other_names`.
    """
    lines = io.StringIO(read_text(path) + "\n").readlines()
    separator, header, start = _header(path, lines, columns, other_names or {})
    for name in filter(None, header):
        if header.count(name) > 1:
            raise InputError(f"{path}: has two columns named {name}")
    table = []
    for number, cells in _rows(path, lines, start, separator):
        row = [cell.strip() for cell in cells]
        if any(row[len(header) :]):
            raise InputError(f"{path}: line {number} has more cells than the header")
        if any(row):
            table.append(dict(zip(header, row + [""] * len(header), strict=False)))
    return table


def _header(
    path: Path, lines: list[str], columns: Sequence[str], other_names: Mapping[str, str]
) -> tuple[str, list[str], int]:
    """The separator, the columns' names, and the index of the line after them."""
    for separator in _SEPARATORS:
        for start in range(len(lines)):
            cells, length = _quoted_row(lines, start, separator)
            header = [cell.strip().lower() for cell in cells or ()]
            renamed = {a: b for a, b in other_names.items() if b not in header}
            header = [renamed.get(name, name) for name in header]
            if set(columns) <= set(header):
                return separator, header, start + length
    raise InputError(f"{path}: no line names the columns {', '.join(columns)}")


def _rows(
    path: Path, lines: list[str], start: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    while start < len(lines):
        has_quotes = '"' in lines[start]
        cells, length = _quoted_row(lines, start, separator) if has_quotes else (None, 0)
        if cells is None and (not has_quotes or separator in _OFTEN_UNQUOTED):
            cells, length = lines[start].split(separator), 1
        if cells is None:
            raise InputError(
                f"{path}: line {start + 1} opens a quote that its cell does not close; put the "
                'whole cell in quotes, and write a quote within it as ""'
            )
        yield start + 1, cells
        start += length


def _quoted_row(lines: list[str], start: int, separator: str) -> tuple[list[str] | None, int]:
    """The cells from that line on, and how many lines they take; None if a quote is astray."""
    rest = (lines[index] for index in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
    try:
        cells = next(reader)
        own = lines[start : start + reader.line_num]
        next(csv.reader(_unpadded(own, separator), delimiter=separator, strict=True))
    except csv.Error:
        return None, 0
    # A cell may have a line break, but if two of the lines are whole rows, it has swallowed one.
    whole_rows = sum(line.count(separator) >= len(cells) - 1 for line in own)
    return (None, 0) if whole_rows > 1 else (cells, len(own))


def _unpadded(lines: list[str], separator: str) -> list[str]:
    """A strict reader allows no space after a closing quote, but people type one."""
    return [separator.join(part.strip() for part in line.split(separator)) for line in lines]
