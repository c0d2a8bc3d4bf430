"""A trained translation network with its card: an utterance in, words out."""

from pathlib import Path

import torch

from sign_translation.card import TranslationCard
from sign_translation.common.cards import read_card
from sign_translation.common.errors import InputError
from sign_translation.common.model_folder import load_weights
from sign_translation.inputs.backbone import Backbone
from sign_translation.inputs.crops import PictureSpec
from sign_translation.inputs.features import KeypointSpec, keypoint_input
from sign_translation.inputs.utterance import MIN_FRAMES, Utterance, raised
from sign_translation.network.transformer import TranslationNetwork
from sign_translation.reading import Reading
from sign_translation.sentences.reader import SentenceReader
from sign_translation.signs.reader import SignReader


class Translator:
    def __init__(self, card: TranslationCard, network: TranslationNetwork) -> None:
        self.card, self.network = card, network
        self.reader = (SignReader if card.sign_frames else SentenceReader)(card, network)

    @classmethod
    def load(cls, folder: Path, *, device: str = "cpu") -> "Translator":
        card = read_card(folder, TranslationCard)
        network = card.new_network()
        network.backbone = Backbone.untrained(card.backbone)
        load_weights(folder, network, device)
        return cls(card, network)

    @classmethod
    def load_for_camera(cls, folder: Path, *, device: str = "cpu") -> "Translator":
        translator = cls.load(folder, device=device)
        if not isinstance(spec := translator.card.features, KeypointSpec | PictureSpec):
            raise InputError(f"{folder}: reads {spec.kind}, which a camera does not give")
        return translator

    def translate(self, utterance: Utterance) -> Reading:
        reader, spec = self.reader, self.card.features
        if isinstance(reader, SignReader):
            return reader.read(utterance)
        if isinstance(spec, KeypointSpec):
            utterance, _ = raised(utterance, spec.rest_depth)
            if len(utterance) < MIN_FRAMES:
                return Reading()
            return reader.read([keypoint_input(spec, utterance)])[0]
        assert isinstance(spec, PictureSpec) and isinstance(self.network.backbone, Backbone)
        if len(utterance.crops) < MIN_FRAMES:
            return Reading()
        vectors = self.network.backbone.vectors(utterance.crops[:: spec.frame_step])
        return reader.read([torch.from_numpy(vectors)])[0]
