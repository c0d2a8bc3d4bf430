"""Whether a trained model is of use, in plain words, from the validation scores on its card."""

from collections.abc import Iterator
from typing import Any

from sign_translation.kinds import read_translation_card
from training.translation.config import TranslationConfig

# In percent: the least that is understood, and the least of that which is right.
_OF_USE, _OF_SOME_USE = (50, 85), (20, 75)
_MOST_UNKNOWN_UNDERSTOOD = 25
_FEW_CLIPS = 30


def verdict(config: TranslationConfig) -> str:
    card = read_translation_card(config.model_folder)
    scores, audit = card.scores["val"], card.scores["audit"]["val"]
    lines = [*_findings(scores), *_caveats(scores, audit), _judgement(scores)]
    return "\n".join(lines)


def _findings(scores: dict[str, Any]) -> Iterator[str]:
    understood = f"It understands {scores.get('understood', 0):.0f}% of {scores['clips']}"
    right = scores.get("right_when_understood")
    rightly = "" if right is None else f", and {right:.0f}% of those rightly"
    yield f"{understood} validation clips{rightly}."
    if "top_1" in scores:
        yield f"Its first guess is right for {scores['top_1']:.0f}% of all."
    if "wer" in scores:
        yield f"Its glosses have a word error rate of {scores['wer']:.0f}%."
    if "bleu4" in scores:
        yield f"Its sentences have a BLEU-4 of {scores['bleu4']:.1f}."
    if "unknown_signs_understood" in scores:
        yield f"It takes {scores['unknown_signs_understood']:.0f}% of unknown signs for known ones."
    else:
        yield "How often it accepts unknown signs was not measured: no validation clip shows one."


def _caveats(scores: dict[str, Any], audit: dict[str, int]) -> Iterator[str]:
    if audit["by_a_trained_signer"] or audit["by_an_unnamed_signer"]:
        yield "It may have learned from the same signers, so expect less of it with strangers."
    if scores["clips"] < _FEW_CLIPS:
        yield "With so few validation clips, these figures are rough."


def _judgement(scores: dict[str, Any]) -> str:
    """A robot acts only on what is understood, however good the other guesses are."""
    understood, right = scores.get("understood", 0), scores.get("right_when_understood", 0)
    unknown = scores.get("unknown_signs_understood")
    if understood < _OF_SOME_USE[0]:
        return "It is of no use to a robot yet, because it understands too little. Add clips."
    if right < _OF_SOME_USE[1]:
        return "It is of no use to a robot yet, because it would often misquote people. Add clips."
    if right < _OF_USE[1] or (unknown or 0) > _MOST_UNKNOWN_UNDERSTOOD:
        return "It is of limited use, because it misquotes people too often. Confirm its answers."
    if understood < _OF_USE[0]:
        return "It is of limited use, because people will often have to repeat themselves."
    return "It is of use" + (", as far as that was measured." if unknown is None else ".")
