# From recordings of your own desk to a model that reads the hands. The folder holds the bags from
# `record`, each with NAME.eaf beside it, which marks the visitor's turns on the tier turn_A.
extends: robot.yaml
out: runs/desk
card:
  description: Projects a visitor's signing activity from the hands and wrists, at one desk.
corpus:
  kind: elan
  folder: my_desk
  keypoints: ["{name}"]  # or ["{name}.mp4"], or ["{name}.pose"]
events: {turn_ends: true}
features: {velocity: false}  # it gained nothing in validation
augmentation: {pace: 1.4, reach: 0.2}
architecture: {width: 48, heads: 2, feed_forward: 96, dropout: 0, context_frames: 200}
windows: {frames: 300, train_frames: 300}  # long enough to hold a turn from its start
optimiser: {kind: muon, learning_rate: 0.008}
trainer: {epochs: 5, batch_size: 2}
