"""Training a model on sentences: its batches, losses, calibration and scores."""

__all__ = ["recipe"]
