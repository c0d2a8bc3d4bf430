import shutil
from pathlib import Path

import pytest

from training.code_version import code_version

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("cache", "source"),
    [
        ("training.corpora.tracked", "sign_turntaking/perception/tracker.py"),
        ("training.corpora.prepared", "sign_turntaking/perception/tracker.py"),
        ("training.corpora.prepared", "training/corpora/composer.py"),
        ("training.translation.pictures", "sign_translation/crops.py"),
    ],
)
def test_a_cache_depends_on_the_code_that_fills_it_but_not_its_comments(tmp_path, cache, source):
    for package in ("training", "sign_turntaking", "sign_translation"):
        shutil.copytree(
            ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("models", "*.pyc")
        )
    code, before = (tmp_path / source).read_text(), code_version(cache)
    (tmp_path / source).write_text(code + "# A remark.\n")
    assert code_version.__wrapped__(cache, tmp_path) == before
    (tmp_path / source).write_text(code + "LIMIT = 2\n")
    assert code_version.__wrapped__(cache, tmp_path) != before
