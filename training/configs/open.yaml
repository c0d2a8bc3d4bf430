# The bundled `open` model: an encoder for taught signs, trained only on data that allows any use.
# On a processor without bfloat16 instructions, trainer.precision=32-true is faster.
task: translation
out: runs/open
card:
  description: >-
    Recognises the isolated signs that its owner teaches it, in any sign language, from the hands
    alone. It has no words of its own. No Deaf signer has evaluated it.
  training_data: >-
    Synthetic signs of no language, 30 DGS signs from Tachionstrahl/SignLanguageRecognition, and 50
    Indian signs from INCLUDE (AI4Bharat).
  licence: Apache-2.0, and CC BY 4.0 as reported for INCLUDE.
  commercial_use: true
corpus: {kind: dgs30, folder: $SIGN_DATA/dgs30}
combined: {kind: include50, folder: $SIGN_DATA/include50}
invented: {signs: 3000, renditions: 12}
features: {kind: keypoints, depth: false}
vocabulary:
  # Its own data has no unknown signer to choose these on. WLASL's validation signers served,
  # and ten videos of How2Sign for the clarity.
  taught_only:
    {threshold: 0.72, taught_level: 0.5, taught_rivalry: 0, menu_odds: 4, least_clarity: 0.45}
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 2, stride: 2, encoder_layers: 2,
   decoder_layers: 0, local: true}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.004, weight_decay: 0.12, label_smoothing: 0.2}
augmentation: {keypoints: 1.15, joined_share: 0.2}
trainer:
  {epochs: 8, batch_size: 128, validate_steps: 0, keep: last, threads: 1, precision: bf16-mixed}
