"""Signers and decisions to translations.

`stage` is the way in. It follows the `signers`, and cuts their signing into `segments`. Each
signer's `turn_reader` has the `translator` read those under one of the `questions`, and watches
their `fluency`.
"""

__all__ = ["segments", "stage", "touch"]
