import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.elan import ElanFile, Span, Tier, write_elan

AWKWARD = """<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0"><HEADER/><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="ts2"/>
<TIME_SLOT TIME_SLOT_ID="ts3" TIME_VALUE="1200.4"/></TIME_ORDER>
<TIER TIER_ID="Geba&#776;rde" PARTICIPANT="ber-12">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">
<ANNOTATION_VALUE>DU1*</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="ts2" TIME_SLOT_REF2="ts3">
<ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="grandchild"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a4" ANNOTATION_REF="a3">
<ANNOTATION_VALUE>YOU</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="child"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a3" ANNOTATION_REF="a1">
<ANNOTATION_VALUE>INDEX</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="empty"/></ANNOTATION_DOCUMENT>"""


def test_nested_references_unaligned_slots_and_decomposed_umlauts(tmp_path):
    (tmp_path / "a.eaf").write_text(AWKWARD, encoding="utf-8-sig")
    tiers = ElanFile.read(tmp_path / "a.eaf").tiers
    assert tiers["Gebärde"] == Tier((Span(1000, 1100, "DU1*"), Span(1100, 1200)), "ber-12")
    assert tiers["grandchild"].spans == (Span(1000, 1100, "YOU"),)
    assert tiers["empty"].spans == ()


def test_text_stays_text(tmp_path):
    tiers = {"text_A": Tier((Span(0, 500, '<b>Füße</b> & "so"'),), "P1")}
    write_elan(tmp_path / "a.eaf", tiers)
    assert ElanFile.read(tmp_path / "a.eaf").tiers == tiers


@pytest.mark.parametrize("text", [AWKWARD[:300], "<html/>", ""])
def test_a_broken_file_is_named(tmp_path, text):
    (tmp_path / "a.eaf").write_text(text)
    with pytest.raises(InputError, match=r"a\.eaf: not a whole ELAN file"):
        ElanFile.read(tmp_path / "a.eaf")
