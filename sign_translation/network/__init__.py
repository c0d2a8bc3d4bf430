"""The joint transformer, with a gloss head and an optional decoder, and its input layers."""

__all__ = ["embeddings", "transformer"]
