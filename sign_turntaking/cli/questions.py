"""`--ask` and `--options`: one question for every turn of a recording."""

import csv
from collections.abc import Iterable, Iterator

from sign_translation.common.errors import InputError
from sign_translation.common.settings import unknown
from sign_turntaking.core.events import Input, Question, QuestionKind
from sign_turntaking.core.privacy import noting_withheld_lists


def question_from(kind: str | None, options: str | None) -> Question | None:
    """Options alone make a choice. An option with a comma in it is put in quotation marks."""
    if kind is None and options is None:
        return None
    kinds = {each.name.lower(): each for each in QuestionKind}
    name = "choice" if kind is None else kind.lower().replace("-", "_")
    if name not in kinds:
        raise InputError(f"--ask: {unknown('kind', name, list(kinds))}")
    rows = csv.reader((options or "").splitlines(), skipinitialspace=True)
    cells = (cell.strip() for row in rows for cell in row)
    return Question(kinds[name], tuple(filter(None, cells)))


def asking(question: Question | None, inputs: Iterable[Input]) -> Iterator[Input]:
    """The question takes the place of those that a bag has recorded."""
    if question:
        yield question
        yield from (item for item in inputs if not isinstance(item, Question))
    else:
        yield from noting_withheld_lists(inputs)
