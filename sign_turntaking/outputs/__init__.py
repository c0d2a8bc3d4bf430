"""What a run leaves behind: the results folder, the timeline, the overlay and printed lines."""
