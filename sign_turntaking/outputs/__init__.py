"""What a run leaves behind: the results folder, the timeline, the overlay and printed lines."""

__all__ = ["narration", "overlay", "provenance", "results", "timeline", "transcript"]
