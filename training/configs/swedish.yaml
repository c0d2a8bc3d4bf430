# What timing alone gives: a model that sees only who has a gloss, on real Swedish conversations.
task: turntaking
out: runs/swedish
card:
  description: Projects gloss activity from its own past. It is a baseline, not for a robot.
  training_data: STS-korpus (Stockholm University), annotations only.
  licence: CC BY-NC-SA 4.0.
corpus:
  folder: $SIGN_DATA/sts
  label: STS-korpus
  annotations: eaf/*.eaf
  index: index.csv
features: {modalities: [activity]}
architecture:
  width: 48
  heads: 4
  feed_forward: 128
  self_layers: 1
  cross_layers: 2
  dropout: 0
  attention_dropout: 0
  context_frames: 200
windows: {train_frames: 200, jitter: true}
events: {overlaps: true, backchannels: true}
optimiser: {learning_rate: 0.004, weight_decay: 0.01, schedule: cosine}
trainer: {epochs: 6, batch_size: 16, threads: 1, gradient_clip: 1.0}
