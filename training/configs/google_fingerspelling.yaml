# A reader of fluent fingerspelling and digits: CTC over the characters of Google's ASL
# Fingerspelling set. Give the model's folder as the parameter spelling_model.
task: translation
out: runs/google_fingerspelling
card:
  description: Reads fluent ASL fingerspelling and digits from the dominant hand.
  training_data: Google's ASL Fingerspelling set, split by participant.
  licence: Reported as CC BY 4.0.
  commercial_use: true
corpus: {kind: google_fingerspelling, folder: $ASL_FINGERSPELLING}
features: {kind: keypoints, frame_step: 1, depth: false, weak_hand: false}
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 4, encoder_layers: 3,
   decoder_layers: 0, local: true}
optimiser: {kind: muon, schedule: one_cycle, learning_rate: 0.003, weight_decay: 0.05}
augmentation: {keypoints: 1.0, joined_share: 0}
search: {gloss_beam: 1}
trainer: {epochs: 40, batch_size: 64, validate_steps: 0, keep: last}
