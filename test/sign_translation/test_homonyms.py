from sign_translation.homonyms import Homonyms
from sign_translation.reading import Alternative, Reading

HOMONYMS = Homonyms({"BUTTER": ["butter", "farbe", "marmelade"], "SCHOEN": ["SCHOEN", "gut"]})


def test_the_other_senses_take_places_among_the_alternatives():
    others = tuple(Alternative(text, 0.1) for text in ("a", "b", "c", "mehr farbe"))
    offered = HOMONYMS.offered(Reading((), "mehr Butter", 0.5, True, others), ["mehr", "Butter"])
    assert [(other.text, other.confidence) for other in offered.alternatives] == [
        ("mehr farbe", 0.1),
        ("a", 0.1),
        ("b", 0.1),
        ("mehr marmelade", 0.0),
    ]


def test_a_gloss_is_found_as_a_word_of_a_sentence():
    assert HOMONYMS.others("Schön!") == ["gut"]
    assert HOMONYMS.others("brot") == []
