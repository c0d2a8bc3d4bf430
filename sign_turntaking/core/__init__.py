"""What every stage shares: the keypoint layout, the events, time, and the bundled files."""
