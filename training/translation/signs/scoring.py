"""Reading examples with a recogniser, and the scores of those readings."""

from collections import defaultdict
from collections.abc import Sequence

from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import Reading
from sign_translation.signs.card import SignCard
from sign_translation.signs.reader import SignReader
from training.translation.examples import Example
from training.translation.scoring import (
    Evaluation,
    has_right_glosses,
    output_of,
    percentages,
    understood_outcomes,
)

_TAUGHT_CLIPS = 3


def readings_of(
    card: SignCard, network: TranslationNetwork, examples: Sequence[Example]
) -> list[Reading]:
    reader = SignReader(card, network)
    return [reader.read(example.recorded) for example in examples]


def evaluation_of(
    card: SignCard, examples: Sequence[Example], readings: Sequence[Reading]
) -> Evaluation:
    """A recogniser is scored on its vocabulary, and a sign too many is wrong."""
    pairs = [(example.clip, reading) for example, reading in zip(examples, readings, strict=True)]
    known = [(clip, reading) for clip, reading in pairs if clip.glosses[0] in card.vocabulary]
    unknown = [reading for clip, reading in pairs if clip.glosses[0] not in card.vocabulary]
    right = [has_right_glosses(clip, reading) for clip, reading in known]
    outcomes = {
        "top_1": right,
        "top_5": [card.spelling(clip.glosses[0]) in _offered(reading) for clip, reading in known],
        "unknown_signs_understood": [reading.understood for reading in unknown],
        **understood_outcomes([reading for _, reading in known], right),
    }
    outputs = [output_of(clip, reading, text=False) for clip, reading in known]
    return Evaluation({"clips": len(known)} | percentages(outcomes), outputs)


def taught_evaluation(
    card: SignCard, network: TranslationNetwork, examples: Sequence[Example]
) -> Evaluation:
    """Each sign is taught with its first few clips, and its others are read."""
    by_sign = defaultdict(list)
    for example in examples:
        by_sign[example.clip.glosses[0]].append(example)
    reader = SignReader(card, network.eval())
    reader.lexicon.teach(
        {sign: [each.recorded for each in own[:_TAUGHT_CLIPS]] for sign, own in by_sign.items()}
    )
    others = [each for own in by_sign.values() for each in own[_TAUGHT_CLIPS:]]
    read = [(each.clip, reader.read(each.recorded)) for each in others]
    right = [has_right_glosses(clip, reading) for clip, reading in read]
    outcomes = {"top_1": right, **understood_outcomes([reading for _, reading in read], right)}
    outputs = [output_of(clip, reading, text=False) for clip, reading in read]
    return Evaluation({"clips": len(read)} | percentages(outcomes), outputs)


def _offered(reading: Reading) -> list[str]:
    return [reading.text, *(other.text for other in reading.alternatives)]
