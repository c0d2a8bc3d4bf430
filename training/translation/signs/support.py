"""Counting, for each sign, what a recogniser learned it from and how it does on the test clips."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sign_translation.network.transformer import TranslationNetwork
from sign_translation.signs.card import SignCard
from sign_translation.signs.lexicon import Lexicon
from sign_translation.signs.support import Support
from training.translation.data.clip import Clip
from training.translation.examples import Example

_BATCH_SIZE = 64


def support_of(
    card: SignCard, network: TranslationNetwork, training: Sequence[Clip], test: Sequence[Example]
) -> dict[str, Support]:
    """By gloss. The test clips are only reported here; nothing is chosen by them."""
    signers = defaultdict(list)
    for clip in training:
        signers[clip.glosses[0]].append(clip.signer)
    glosses = [gloss for gloss in card.signs if gloss in signers]
    tested = Counter(example.clip.glosses[0] for example in test)
    usable = [example for example in test if example.usable]
    readings = zip(usable, _likeliest(card, network, usable), strict=True)
    right = Counter(gloss for example, gloss in readings if example.clip.glosses[0] == gloss)
    return {
        gloss: Support(
            clips=len(signers[gloss]),
            signers=len(set(signers[gloss]) - {""}),
            right=right[gloss],
            tested=tested[gloss],
        )
        for gloss in sorted(glosses)
    }


def _likeliest(
    card: SignCard, network: TranslationNetwork, examples: Sequence[Example]
) -> Iterator[str]:
    """Each clip is read as one sign, and no sign is favoured."""
    lexicon, signs = Lexicon(card, network.eval()), card.signs
    columns = [card.classes.index(gloss) for gloss in signs]
    for start in range(0, len(examples), _BATCH_SIZE):
        batch = [example.utterance for example in examples[start : start + _BATCH_SIZE]]
        logits = lexicon.logits(lexicon.encoder.signs(batch))[:, columns]  # (N, signs)
        yield from (signs[index] for index in logits.argmax(-1).tolist())
