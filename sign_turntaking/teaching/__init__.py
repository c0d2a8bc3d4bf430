"""Teaching a recogniser the owner's own signs, and listing the words that it knows.

`teach` gets its examples from `example_cutter`, and `example_checks` judges them. From a
`marked_recording`, `span_cutter` cuts them, the `lesson` chooses those that teach something, and
they add up in the `example_pool`. Both cutters use the `follower`. `words` prints the `word_list`.
"""

__all__ = [
    "example_checks",
    "example_cutter",
    "example_pool",
    "lesson",
    "marked_recording",
    "span_cutter",
    "word_list",
]
