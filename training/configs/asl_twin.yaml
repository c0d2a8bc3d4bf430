# A twin of `asl` that never sees the validation signers, so that thresholds can be chosen on them.
# On a processor without bfloat16 instructions, trainer.precision=32-true is faster.
task: translation
out: runs/asl_twin
card:
  description: >-
    A twin of the bundled asl model, for choosing thresholds. It has one encoder instead of three,
    and is not meant for a robot.
  training_data: >-
    WLASL (Li et al., 2020): MediaPipe Hands keypoints of 1,000 signs, without the validation and
    the test signers, alone and joined into composed sequences.
  licence: C-UDA 1.0, as WLASL. No commercial use.
corpus: {kind: wlasl_hands, folder: $SIGN_DATA/wlasl_hands}
vocabulary:
  subset: in_300
  extra_signs: [hello, goodbye, thank you, sorry, stop, wait, where, understand, slow, hungry,
                night, sister]
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 2, stride: 2, encoder_layers: 2,
   decoder_layers: 0, local: true}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.006, weight_decay: 0.12, label_smoothing: 0.2}
augmentation: {keypoints: 1.15, joined_share: 0.25}
members: 1
final_epochs: 0
trainer:
  {epochs: 60, batch_size: 128, validate_steps: 0, keep: last, threads: 1, precision: bf16-mixed}
