"""The kinds of translation model that can be trained."""

from collections.abc import Sequence
from typing import Any

from sign_translation.card import TranslationCard
from sign_translation.sentences.card import SentenceCard
from sign_translation.signs.card import SignCard
from training.translation.config import TranslationConfig
from training.translation.examples import Example
from training.translation.new_card import own_clips
from training.translation.recipe import Recipe
from training.translation.sentences.recipe import SentenceRecipe
from training.translation.signs.recipe import SignRecipe

_RECIPES: dict[type[TranslationCard], Recipe[Any]] = {
    SignCard: SignRecipe(),
    SentenceCard: SentenceRecipe(),
}


def choose_recipe(config: TranslationConfig, training: Sequence[Example]) -> Recipe[Any]:
    """The first that suits."""
    clips = own_clips(training)
    return next(recipe for recipe in _RECIPES.values() if recipe.suits(config, clips))


def recipe_of(card: TranslationCard) -> Recipe[Any]:
    return _RECIPES[type(card)]
