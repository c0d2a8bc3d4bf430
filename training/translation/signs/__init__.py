"""Training a recogniser on clips of one sign each: its batches, loss, calibration and scores."""

__all__ = ["recipe"]
