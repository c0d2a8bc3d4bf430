"""Training and scoring translation models.

`experiment` runs a `config`. What differs between kinds of model stands behind `recipe`, in one
folder for each kind: `signs` and `sentences`. `kinds` chooses among them, and `data` reads corpora.
"""

__all__ = ["augment", "config", "data", "experiment", "pictures", "scoring"]
