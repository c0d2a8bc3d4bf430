"""The joint transformer, with a gloss head and an optional decoder, and its input layers.

`architecture` and `arrays` do not load torch.
"""

__all__ = ["architecture", "arrays", "embeddings", "transformer"]
