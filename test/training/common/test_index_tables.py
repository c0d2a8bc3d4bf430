import csv

import pytest

from sign_translation.common.errors import InputError
from training.common.index_tables import read_table

STRAY_QUOTES = [
    {1: '"Come in.', 4: 'And close the door."'},
    {1: '"Come in.', 2: 'And close the door."'},
    {1: '"Come in.'},
    {5: '"Come in.'},
    {1: '"Come in" she said.'},
    {1: '"Come in.', 3: '"Sit down.'},
]


def write_unquoted(path, separator, texts, columns):
    rows = [{"clip": str(n), "text": texts.get(n, "Fine."), "signer": "a"} for n in range(6)]
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    path.write_text("\n".join(separator.join(line) for line in lines))
    return rows


@pytest.mark.parametrize("columns", [["clip", "signer", "text"], ["text", "clip", "signer"]])
@pytest.mark.parametrize("texts", STRAY_QUOTES)
def test_a_stray_quote_loses_no_row(tmp_path, texts, columns):
    path = tmp_path / "index.csv"
    for separator in "\t|":
        rows = write_unquoted(path, separator, texts, columns)
        assert read_table(path, ["clip"]) == rows
    for separator in ",;":
        write_unquoted(path, separator, texts, columns)
        with pytest.raises(InputError, match=f"line {min(texts) + 2} opens a quote"):
            read_table(path, ["clip"])


@pytest.mark.parametrize("separator", ",;\t|")
def test_cells_that_a_spreadsheet_quoted_are_read_whole(tmp_path, separator):
    texts = ['"Come in," she said.', "Two,\nlines", f"a{separator} b", '5" wide']
    rows = [{"clip": str(n), "text": text} for n, text in enumerate(texts)]
    with (tmp_path / "index.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["clip", "text"], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    assert read_table(tmp_path / "index.csv", ["clip"]) == rows
