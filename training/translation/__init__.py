"""Training and scoring the translation network."""
