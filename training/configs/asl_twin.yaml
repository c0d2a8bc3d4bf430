# A twin of `asl` that never sees the validation signers, so that thresholds can be chosen on them.
extends: asl.yaml
out: runs/asl_twin
card:
  description: >-
    A twin of the bundled asl model, for choosing thresholds. It has one encoder instead of three,
    and is not meant for a robot.
  training_data: >-
    WLASL (Li et al., 2020): MediaPipe Hands keypoints of 1,000 signs, without the validation and
    the test signers, alone and joined into composed sequences.
members: 1
final_epochs: 0
