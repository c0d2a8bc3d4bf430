"""The card of a model that reads fingerspelling."""

from typing import Literal

from pydantic import Field

from sign_translation.common.cards import Card
from sign_translation.spelling.network import ShapeNetwork


class SpellingCard(Card):
    kind: Literal["spelling"] = "spelling"
    alphabets: tuple[str, ...] = Field(
        min_length=1, description="The letters, and the digits if it has them. Each is read apart."
    )
    width: int = Field(ge=1, le=4096)

    def new_network(self) -> ShapeNetwork:
        return ShapeNetwork(self.width, sum(len(alphabet) + 1 for alphabet in self.alphabets))

    def columns(self, alphabet: str) -> slice:
        """Of the network's output: the alphabet's symbols, and then any other shape."""
        earlier = self.alphabets[: self.alphabets.index(alphabet)]
        start = sum(len(each) + 1 for each in earlier)
        return slice(start, start + len(alphabet) + 1)
