"""Fingerspelling and digits: hand shapes to letters, and letters to a word or a name."""

__all__ = ["card", "drawn", "fluent", "letters", "names", "network", "speller"]
