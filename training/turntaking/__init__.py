"""The projection paper's experiment, and the training of models for the robot."""

__all__ = ["config", "counts", "data", "module", "windows"]
