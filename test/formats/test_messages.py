from dataclasses import astuple, replace
from types import SimpleNamespace

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core.events import Decision, Floor, LookAt, Translation
from sign_turntaking.core.keypoints import Frame
from sign_turntaking.formats.decoding import decode
from sign_turntaking.formats.encoding import Encoder
from sign_turntaking.formats.messages import locale_of
from sign_turntaking.recordings.bag_writer import typestore
from test.support import footage, puppet


@pytest.fixture
def encoder():
    return Encoder(typestore().types.__getitem__, lambda floats: floats)


def test_events_survive_being_messages(encoder, demo_frames):
    for event in footage.converse(demo_frames[:200]):
        back = decode(type(event), encoder.encode(event))
        assert back.t == pytest.approx(event.t)
        if isinstance(event, Frame):
            np.testing.assert_array_equal(back.signers[0].points, event.signers[0].points)
        elif isinstance(event, Translation):
            assert [astuple(sign) for sign in back.signs] == [
                pytest.approx(astuple(sign)) for sign in event.signs
            ]
            assert (
                event.start <= back.signs[0].start + 1e-6 < back.signs[-1].end <= event.end + 1e-6
            )
            assert (replace(back.reading, signs=()), back.turn_id, back.final) == (
                replace(event.reading, signs=()),
                event.turn_id,
                event.final,
            )
        elif isinstance(event, Decision):
            assert (back.action, back.yields, bool(back.turn)) == (
                event.action,
                event.yields,
                bool(event.turn),
            )
        elif isinstance(event, Floor):
            assert replace(back, t=event.t) == event
        elif isinstance(event, LookAt):
            assert back.point == event.point


def test_a_stamp_comes_back_to_the_nanosecond(encoder):
    header = encoder.header(0.0)
    header.stamp.sec, header.stamp.nanosec = 1_800_000_000, 123_456_789
    encoder.count_from(header)
    assert encoder.header(1_800_000_000.123456789) == header


@pytest.mark.parametrize(
    "body", [np.full(100, np.nan), np.full(100, np.inf), np.full(100, 320.0), np.zeros(99)]
)
def test_keypoints_that_would_poison_the_model_are_refused(encoder, body):
    message = encoder.encode(puppet.frames(puppet.resting(0.1))[0])
    assert len(message.signers[0].left_hand) == 0
    message.signers[0].body = body
    with pytest.raises(InputError, match="body has"):
        decode(Frame, message)


def test_a_translation_of_format_version_1_has_glosses_and_no_signs(encoder, demo_frames):
    event = footage.finals(footage.converse(demo_frames[:130]))[0]
    fields = vars(encoder.encode(event))
    old = SimpleNamespace(**{name: value for name, value in fields.items() if name != "signs"})
    assert decode(Translation, old).reading == replace(event.reading, signs=())


@pytest.mark.parametrize(
    ("language", "locale"),
    [("en", "en_US"), ("de", "de_DE"), ("sv", "sv_SE"), ("pt-BR", "pt_BR"), ("ase", "ase")],
)
def test_a_language_becomes_a_locale(language, locale):
    assert locale_of(language) == locale
