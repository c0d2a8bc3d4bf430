"""Index tables, as people and spreadsheets save them."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from sign_translation.errors import InputError

_SEPARATORS = ",;\t|"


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
    text = read_text(path)
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = ([cell.strip() for cell in row] for row in reader)
        for row in rows:
            header = [cell.lower() for cell in row]
            renamed = {a: b for a, b in (other_names or {}).items() if b not in header}
            header = [renamed.get(name, name) for name in header]
            if set(columns) <= set(header):
                break
        else:
            continue
        for name in filter(None, header):
            if header.count(name) > 1:
                raise InputError(f"{path}: has two columns named {name}")
        table = []
        for row in filter(any, rows):
            if any(row[len(header) :]):
                raise InputError(f"{path}: line {reader.line_num} has more cells than the header")
            table.append(dict(zip(header, row + [""] * len(header), strict=False)))
        return table
    raise InputError(f"{path}: no line names the columns {', '.join(columns)}")
