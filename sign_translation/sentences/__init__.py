"""Models that learned from sentences: reading with them, their searches and their metrics."""
