"""Signers and decisions to translations, and examples for teaching.

`stage` is the way in. It follows the `signers`, and cuts their signing into `segments`. Each
signer's `turn_reader` has the `translator` read those under one of the `questions`, and watches
their `fluency`.

`teach` gets its examples from `example_cutter` or, where they are marked, from `span_cutter`.
`example_checks` judges them, and marked ones add up in the `example_pool`. `words` prints the
`word_list`.
"""

__all__ = [
    "example_checks",
    "example_cutter",
    "example_pool",
    "segments",
    "span_cutter",
    "stage",
    "touch",
    "word_list",
]
