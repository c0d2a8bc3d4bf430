"""Recognisers, which learned their signs one by one, and the signs that an owner teaches them."""

__all__ = [
    "card",
    "lexicon",
    "network",
    "prototypes",
    "reader",
    "support",
    "taught_signs",
    "vocabulary",
]
