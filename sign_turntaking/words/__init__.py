"""Signers and decisions to translations, and examples for teaching.

`stage` is the way in. It cuts `segments`, and has `sign_translation` read them. `teach` gets its
examples from `example_cutter`, and has them judged by `example_checks`.
"""

__all__ = ["example_checks", "example_cutter", "segments", "stage"]
