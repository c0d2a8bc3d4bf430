"""Models that learned from sentences: reading with them, their searches and their metrics."""

__all__ = ["card", "gloss_model", "metrics", "reader"]
