# Where `asl` and its twins start: encoders that have learned to tell signs apart, but no ASL.
# On a processor without bfloat16 instructions, trainer.precision=32-true is faster.
task: translation
out: runs/asl_pretraining
card:
  description: Encoders to fine-tune. It is not meant for a robot.
  training_data: Synthetic signs of no language, and 50 Indian signs from INCLUDE (AI4Bharat).
  licence: CC BY 4.0, as reported for INCLUDE.
  commercial_use: true
corpus: {kind: include50, folder: $SIGN_DATA/include50}
invented: {signs: 3000, renditions: 12}
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 2, stride: 2, encoder_layers: 2,
   decoder_layers: 0, local: true}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.004, weight_decay: 0.12, label_smoothing: 0.2}
augmentation: {keypoints: 1.3, joined_share: 0.2}
members: 3
trainer:
  {epochs: 8, batch_size: 128, validate_steps: 0, keep: last, threads: 1, precision: bf16-mixed}
