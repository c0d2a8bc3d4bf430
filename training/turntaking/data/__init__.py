"""Corpora of dialogues, real or composed, as the arrays that the robot itself works on."""

__all__ = ["annotations", "dgs_download", "dgs_writer", "dialogues", "prepared"]
