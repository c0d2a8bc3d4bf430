"""All that the robot can sign, and which of it shows a word."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sign_translation.common.cards import CARD, read_card_values
from sign_translation.common.errors import InputError
from sign_translation.meanings import Meaning, Meanings
from sign_translation.signs.taught_signs import TaughtSigns
from sign_translation.spelling.letters import lower_case, without_accent
from sign_turntaking.core.bundled import find_model, spelling_model
from sign_turntaking.core.resampling import RATE_HZ
from sign_turntaking.parameters import SigningSettings
from sign_turntaking.signing.clips import Clips, owners_folder, plain_words
from sign_turntaking.signing.figure import REST, on_figure
from sign_turntaking.signing.form import Form, resampled
from sign_turntaking.signing.lexicon import Lexicon
from sign_turntaking.signing.own_signs import OwnSigns
from sign_turntaking.signing.performance import Performance, Piece, Source, performance_of

MAX_WORDS = 40
MAX_CHARACTERS = 400  # of the whole row
MAX_DURATION_S = 180.0

_FORCED_SPELLING = re.compile(r"\s*fs[-:]", re.IGNORECASE)
_SYMBOLS = ("Sc", "Sm", "So")  # of Unicode's categories
_WITHIN_A_NUMBER = re.compile(r"(?<=\d)[.,/](?=\d)|^\s*-(?=\d)")
_HOLD_FRAMES = 12  # of a letter or a digit
_WORD_END_FRAMES = 6  # for which the last letter is held longer
_DOUBLING_SLIDE = np.array([[[0, 0, 0]], [[-0.22, 0, 0]]], np.float32)  # the right hand, outward
_LONGEST_PHRASE = 4  # words that may be one sign


class Repertoire:
    """The owner's folders are read at each call, so that new files count at once."""

    def __init__(self, settings: SigningSettings) -> None:
        self.clips = Clips(settings.screen_clips)
        self.rest = on_figure(REST[None])[0]  # (137, 4)
        self._settings = settings
        self._model = find_model(settings.translation_model)
        self._taught = TaughtSigns.named(settings.taught_signs)
        self._poses = owners_folder("sign_poses", settings.sign_poses)

    def perform(self, words: Sequence[str]) -> Performance:
        """The row, from rest to rest. A word without a sign is spelled, and so is `fs-bill`.

        `toilet|bathroom` is the first wording that has a sign, or else the first one spelled.
        Raises an `InputError` for a word that can be neither signed nor spelled.
        """
        _check_size(words)
        own = self._own_signs()
        row = [(word, self._signed(word, own) or self._spelled(word, own)) for word in words]
        _check_duration([piece for _, pieces in row for piece in pieces])
        return performance_of(row)

    def form_of(self, word: str) -> Performance | None:
        """Of one option of a menu, which may be a phrase, if it needs no spelling."""
        pieces = self._signed(word, self._own_signs()) if len(word) <= MAX_CHARACTERS else []
        return performance_of([(word, pieces)]) if pieces else None

    def form_of_meaning(self, meaning: str) -> Performance | None:
        """Of a sign that answers a question with "yes", or with "no", in the model's language."""
        stated = self._own_signs().meanings
        meanings = self._meanings.with_stated(stated)
        words = {Meaning.YES: meanings.yes_words, Meaning.NO: meanings.no_words}[Meaning(meaning)]
        taught_first = sorted(words, key=lambda word: word not in stated)
        return next(filter(None, map(self.form_of, taught_first)), None)

    def video_length_s(self, text: str) -> float:
        """Of the owner's video of a whole text, as a screen finds it, or 0 if there is none."""
        file = self.clips.find(text)
        video = self._own_signs().video(file.name) if file else None
        return video[1] if video else 0.0

    @cached_property
    def _card(self) -> dict[str, object]:
        return read_card_values(self._model, "translation")

    @cached_property
    def _meanings(self) -> Meanings:
        lists = {name: self._card[name] for name in Meanings.model_fields if name in self._card}
        return Meanings.parse(lists, self._model / CARD)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._model)

    @cached_property
    def _alphabet(self) -> Lexicon | None:
        """`auto` reads ASL's letters for want of others. Only a model of ASL may show them."""
        setting = self._settings.spelling_model
        name = spelling_model(setting, str(self._card.get("language", "")))
        letters = Lexicon(find_model(name))
        is_a_guess = setting == "auto" and letters.sign_language == "ase"
        return None if is_a_guess and self._lexicon.sign_language != "ase" else letters

    def _own_signs(self) -> OwnSigns:
        return OwnSigns(self.clips, self._taught, self._poses)

    def _signed(self, word: str, own: OwnSigns) -> list[Piece]:
        """Empty, unless one of its wordings needs no spelling."""
        for wording in word.split("|"):
            if _FORCED_SPELLING.match(wording) or _symbols_in(wording):
                continue
            if video := self._video(wording, own):
                return [video]
            signs = [sign for _, sign in self._phrase(plain_words(wording), own)]
            if signs and all(signs):
                return list(filter(None, signs))
        return []

    def _video(self, word: str, own: OwnSigns) -> Piece | None:
        """Meanwhile the figure makes the word's sign, and holds its end."""
        video = own.video(word)
        if video is None:
            return None
        name, length_s = video
        count = max(round(min(length_s, 2 * MAX_DURATION_S) * RATE_HZ), 1)
        sign = self._sign(word, own)
        form = sign.form if sign else REST[None]
        return Piece(_held(resampled(form, min(len(form), count)), count), Source.VIDEO, name)

    def _sign(self, word: str, own: OwnSigns) -> Piece | None:
        finders = {
            Source.TAUGHT: own.taught,
            Source.POSE: own.pose,
            Source.LEXICON: self._lexicon.form,
        }
        for source, find in finders.items():
            if (form := find(word)) is not None:
                return Piece(form, source)
        return None

    def _phrase(self, text: str, own: OwnSigns) -> list[tuple[str, Piece | None]]:
        """Its words with their signs. As many words as possible go into each sign."""
        words = text.split()
        found: list[tuple[str, Piece | None]] = []
        while words:
            for count in dict.fromkeys([len(words), *range(_LONGEST_PHRASE, 0, -1)]):
                if sign := self._sign(" ".join(words[:count]), own):
                    break
            found.append((" ".join(words[:count]), sign))
            words = words[count:]
        return found

    def _spelled(self, word: str, own: OwnSigns) -> list[Piece]:
        """The first wording. In a phrase, the words that have a sign keep it."""
        wording = next((each for each in word.split("|") if each.strip()), "")
        forced = _FORCED_SPELLING.match(wording)
        text = plain_words(lower_case(wording[forced.end() if forced else 0 :]))
        if symbols := _symbols_in(wording):
            raise InputError(f"{word!r}: {symbols[0]!r} cannot be signed; write it as a word")
        if not text:
            raise InputError(f"{word!r}: has no letters or digits to sign")
        pieces = []
        for each, sign in [(w, None) for w in text.split()] if forced else self._phrase(text, own):
            pieces += [sign] if sign else self._letters(each, word, own)
        return pieces

    def _letters(self, text: str, word: str, own: OwnSigns) -> list[Piece]:
        """A doubled letter is shown again, a little to the side."""
        pieces: list[Piece] = []
        slides = False
        for letter in text:
            symbols = letter if self._letter(letter, own) else without_accent(letter)
            for symbol in symbols or letter:
                piece = self._letter(symbol, own)
                if piece is None:
                    raise InputError(f"{word!r}: has no sign, and {self._why_not_spelled(letter)}")
                slides = bool(pieces) and piece.symbol == pieces[-1].symbol and not slides
                form = _held(piece.form, _HOLD_FRAMES) + slides * _DOUBLING_SLIDE
                pieces.append(piece._replace(form=form))
        last = pieces.pop()
        return [*pieces, last._replace(form=_held(last.form, len(last.form) + _WORD_END_FRAMES))]

    def _letter(self, letter: str, own: OwnSigns) -> Piece | None:
        """The owner's sign for a digit is named as the digit, and that for A is `fs-a`."""
        sign = self._sign(letter if letter.isdigit() else f"fs {letter}", own)
        form = sign.form if sign else self._alphabet.form(letter) if self._alphabet else None
        return None if form is None else Piece(form, Source.SPELLED, symbol=letter)

    def _why_not_spelled(self, letter: str) -> str:
        if self._alphabet and self._alphabet.words:
            return f"the finger alphabet has no {letter!r}"
        return (
            f"no finger alphabet is known for {self._settings.translation_model}; "
            "teach the word, or set spelling_model"
        )


def _symbols_in(text: str) -> list[str]:
    """Such as €, %, or the point of 3.5. Unlike punctuation, they cannot be left out."""
    symbols = [each for each in text if unicodedata.category(each) in _SYMBOLS or each in "%&@"]
    return symbols + _WITHIN_A_NUMBER.findall(text)


def _held(form: Form, count: int) -> Form:
    """With its last frame repeated, until it has `count`."""
    return form[np.arange(max(count, len(form))).clip(max=len(form) - 1)]


def _check_size(words: Sequence[str]) -> None:
    if isinstance(words, str):
        raise InputError(f"{words!r:.60}: give a list of words, not one text")
    if len(words) > MAX_WORDS or sum(map(len, words)) > MAX_CHARACTERS:
        raise InputError(f"a row has at most {MAX_WORDS} words and {MAX_CHARACTERS} characters")


def _check_duration(pieces: Sequence[Piece]) -> None:
    if sum(len(piece.form) for piece in pieces) > MAX_DURATION_S * RATE_HZ:
        raise InputError(f"the signs of a row last at most {MAX_DURATION_S:.0f} s")
