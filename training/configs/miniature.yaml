# The paper's whole sweep in miniature, on composed dialogues in the DGS layout. It tests the code,
# and says nothing about people. Make its corpus first:
#   python -m training compose training/configs/turn.yaml corpus.limit=8 --to cache/miniature
extends: paper.yaml
out: runs/miniature
card:
  description: A test of the training code.
  training_data: Composed dialogues.
  licence: No commercial use (STS-korpus, CC BY-NC-SA 4.0; WLASL, C-UDA 1.0).
corpus: {folder: cache/miniature, index: splits.csv}
architecture:
  {width: 32, heads: 2, feed_forward: 64, cross_layers: 1, dropout: 0, attention_dropout: 0}
windows: {train_frames: 150}
optimiser: {learning_rate: 0.003}
trainer: {epochs: 3, threads: 1}
sweep: {seeds: [1, 2], parallel: 2}
