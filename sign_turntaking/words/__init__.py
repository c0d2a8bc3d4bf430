"""Signers and decisions to translations, and examples for teaching.

`stage` is the way in. It cuts `segments`, and has `sign_translation` read them.
"""

__all__ = ["example_checks", "example_cutter", "segments", "stage"]
