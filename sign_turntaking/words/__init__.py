"""The reader: segments to translations.

`stage` is the way in. Its `translator` holds the chosen models, and `head_marks` says what the
head does to their words.
"""
