# A model to deploy: it measures from the body, survives lost points, and knows a robot as the
# second signer. As it stands it trains on the DGS Corpus; set `corpus` for any other.
task: turntaking
out: runs/robot
card:
  description: Projects signing activity from the hands and wrists, in robot and observer mode.
corpus:
  kind: dgs
  folder: $DGS_CORPUS
features: {modalities: [hands], normalisation: body, velocity: true, robot_channel: true}
augmentation: {mirror: true, dropouts: true, robot_share: 0.6}
architecture:
  width: 64
  heads: 4
  feed_forward: 128
  self_layers: 1
  cross_layers: 1
  dropout: 0.05
  attention_dropout: 0
  context_frames: 90
windows: {train_frames: 200, jitter: true}
optimiser: {learning_rate: 0.002, weight_decay: 0.05, schedule: cosine}
trainer: {epochs: 6, batch_size: 16, gradient_clip: 1.0}
