# From your own recordings to a model that the robot loads. The folder holds, per conversation,
# NAME.eaf with the tiers turn_A and turn_B, and a video of each signer: NAME_A.mp4 and NAME_B.mp4.
extends: robot.yaml
out: runs/own
corpus:
  kind: elan
  folder: my_corpus
  keypoints: ["{name}_A.mp4", "{name}_B.mp4"]
init_from: turn  # a few minutes of video are too little to start from nothing
split: {shares: [0.6, 0.2, 0.2]}
windows: {frames: 150, train_frames: 150}
optimiser: {learning_rate: 0.0003}
trainer: {epochs: 10, batch_size: 8}
