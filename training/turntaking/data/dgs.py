"""The Public DGS Corpus: its layout, and which of its transcripts are dialogues."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from sign_translation.common.settings import Settings
from training.common.index_tables import read_table

ANNOTATIONS = "eaf/*.eaf"
ELAN = "eaf/{name}.eaf"
OPENPOSE = "openpose/{name}_openpose.json.gz"
INDEX = "transcripts.csv"
INDEX_COLUMNS = ("id", "format", "a", "b", "openpose", "eaf")


class Selection(Settings):
    """The paper's "dialogue-tagged subset" cannot be recovered: the corpus has only task formats.

    The default leaves out the tasks in which one person tells or retells a story.
    """

    without_formats: tuple[str, ...] = Field(
        (
            "Joke",
            "Sylvester and Tweety",
            "Frog Story",
            "Pear Story",
            "Travel Story",
            "Father and Son",
            "Fire Alarm",
            "Movie Retelling",
            "Funny Story",
            "Process Description",
        ),
        description="Task formats, by how their names begin.",
    )
    without_ids: tuple[str, ...] = Field(
        ("1289910", "1245887", "1289868", "1246064", "1584617"),
        description="By default, those that public loaders pass over.",
    )

    def objection(self, row: Mapping[str, str]) -> str | None:
        """Why this row of the index is not taken, if it is not."""
        if row["id"] in self.without_ids:
            return "its id is in selection.without_ids"
        if row["format"].lower().startswith(tuple(f.lower() for f in self.without_formats)):
            return f"its format is {row['format']}"
        missing = [column for column in INDEX_COLUMNS[2:] if row[column] != "1"]
        return f"the index lists no {' or '.join(missing)} file" if missing else None


def left_out(folder: Path, selection: Selection) -> dict[str, str]:
    reasons = dict.fromkeys(selection.without_ids, "its id is in selection.without_ids")
    reasons = {n: why for n, why in reasons.items() if (folder / ELAN.format(name=n)).exists()}
    if (folder / INDEX).exists():
        for row in read_table(folder / INDEX, INDEX_COLUMNS):
            if objection := selection.objection(row):
                reasons[row["id"]] = objection
            elif not (folder / ELAN.format(name=row["id"])).exists():
                reasons[row["id"]] = "not downloaded"
    return reasons
