"""The joint transformer, with a gloss head and an optional decoder."""
