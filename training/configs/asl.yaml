# The bundled `asl` model. It learns all of WLASL's signs and reports those of the subset; the
# others teach it what a sign that it should not name looks like.
# On a processor without bfloat16 instructions, trainer.precision=32-true is faster.
task: translation
out: runs/asl
card:
  description: >-
    Recognises isolated American Sign Language signs of a fixed vocabulary from the hands alone. Its
    text is the signs' English words in order, not a translation. It does not read fingerspelling,
    the face or grammar, a sign made twice in a row counts once, and no Deaf signer has evaluated
    it.
  training_data: >-
    WLASL (Li et al., 2020): MediaPipe Hands keypoints of 1,000 signs, without the test signers,
    alone and joined into composed sequences. The validation signers joined for the last epochs,
    after the scores and the threshold here were measured.
  licence: C-UDA 1.0, as WLASL. No commercial use.
corpus: {kind: wlasl_hands, folder: $SIGN_DATA/wlasl_hands}
init_from: training/configs/asl_pretraining.yaml
vocabulary:
  subset: in_300
  extra_signs: [hello, goodbye, thank you, sorry, stop, wait, where, understand, slow, hungry,
                night, sister]
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 2, stride: 2, encoder_layers: 2,
   decoder_layers: 0, local: true}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.004, weight_decay: 0.12, label_smoothing: 0.2}
augmentation: {keypoints: 1.4, joined_share: 0.25}
search: {precision: 0.94}  # of the core's signs; with less, too many others are misread
members: 3
final_epochs: 8
trainer:
  {epochs: 50, batch_size: 128, validate_steps: 0, keep: last, threads: 1, precision: bf16-mixed}
