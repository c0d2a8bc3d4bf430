# One signer's keypoints at 30 Hz, as flat x, y, z, confidence in shoulder widths.

float64[] stamps  # of each frame, in seconds
float32[] hands   # for each frame, 21 points of the left hand and 21 of the right
float32[] lips    # for each frame, 20 points
