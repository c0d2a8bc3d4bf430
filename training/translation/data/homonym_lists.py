"""Lists of homonyms, from a table of form and sense or from ELAN tiers."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from sign_translation.common.errors import InputError
from sign_translation.common.settings import Settings
from sign_translation.homonyms import key
from sign_turntaking.recordings.elan import ElanFile
from training.common.config import UserPath
from training.common.index_tables import read_table
from training.translation.data.clip import words_of
from training.translation.data.config import Regex
from training.translation.data.elan import elan_files

Senses = dict[str, Counter[str]]  # by form, with how often each was found

_VARIANT = re.compile(r"(?<=\D)\d+[A-Z]?(?=[*^]*$)|[*^]+$")  # as in BUTTER1A* and WEIT1^


class HomonymSource(Settings):
    """The tiers' defaults are the DGS Corpus's."""

    path: UserPath  # a table, an ELAN file, or a folder of those
    form_tiers: Regex = "Gebärde_([rl]_[AB])"
    sense_tiers: Regex = "Lexem_Gebärde_([rl]_[AB])"


def read_homonyms(source: HomonymSource) -> Senses:
    """The forms that have several senses, each sense in lower case."""
    path = source.path
    if path.is_dir() or path.suffix.lower() == ".eaf":
        files = elan_files(path) if path.is_dir() else [path]
        pairs = [pair for file in files for pair in _annotated(file, source)]
    else:
        rows = read_table(path, ["form", "sense"], {"meaning": "sense"})
        pairs = [(row["form"].lstrip("'"), row["sense"].lstrip("'")) for row in rows]  # a text mark
    if not any(map(all, pairs)):
        raise InputError(f"{path}: has no form with a sense; check its columns or tier patterns")
    spellings: dict[str, str] = {}
    found: Senses = defaultdict(Counter)
    for form, sense in ((" ".join(words_of(text)) for text in pair) for pair in pairs):
        if form and sense:
            found[form.upper()][spellings.setdefault(key(sense), sense.lower())] += 1
    return {form: senses for form, senses in sorted(found.items()) if len(senses) > 1}


def _annotated(path: Path, source: HomonymSource) -> list[tuple[str, str]]:
    """A form and a sense belong together if their times, and their patterns' groups, are equal."""
    tiers = ElanFile.read(path).tiers
    forms, senses = (
        {
            (match.groups(), span.start_ms, span.end_ms): span.text
            for name, tier in tiers.items()
            if (match := re.fullmatch(pattern, name, re.I))
            for span in tier.spans
        }
        for pattern in (source.form_tiers, source.sense_tiers)
    )
    if source.path == path and not (forms and senses):
        raise InputError(f"{path}: has no forms or no senses; its tiers: {', '.join(tiers)}")
    return [
        (forms[place].rstrip("*"), _VARIANT.sub("", senses[place]))
        for place in forms.keys() & senses.keys()
    ]
