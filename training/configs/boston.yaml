# Continuous ASL from hand and nose positions: the CTC head alone, with gloss n-grams.
task: translation
out: runs/boston
card:
  description: Recognises the glosses of three signers' sentences from their hands' positions.
  training_data: RWTH-BOSTON-104 (Dreuw et al., 2007).
corpus: {kind: boston104, folder: $SIGN_DATA/boston104}
features: {kind: keypoints, frame_step: 1, rest_depth: 10, fingers: false}
architecture:
  {width: 64, heads: 4, feed_forward: 128, convolution_layers: 3, stride: 2, encoder_layers: 1,
   decoder_layers: 0, local: true}
augmentation: {keypoints: 0.4, joined_share: 0.5}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.004, weight_decay: 0.05, label_smoothing: 0.1}
trainer: {epochs: 150, batch_size: 16, validate_steps: 500, keep: last, threads: 1}
final_epochs: 60
search: {gloss_beam: 40, ngram_order: 4, ngram_weights: [0.5, 0.7, 1], gloss_bonuses: [1, 2, 3]}
