import shutil

import pytest

from test.support.checkout import ROOT
from training.common.code_version import code_version


@pytest.mark.parametrize(
    ("cache", "source"),
    [
        ("training.common.tracked_videos", "sign_turntaking/perception/tracking/tracker.py"),
        ("training.turntaking.data.prepared", "sign_turntaking/perception/tracking/tracker.py"),
        ("training.turntaking.data.prepared", "training/turntaking/data/composer.py"),
        ("training.translation.pictures", "sign_translation/inputs/crops.py"),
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
