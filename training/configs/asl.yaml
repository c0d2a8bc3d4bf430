# The bundled `asl` model. It learns all 1,000 signs and reports those of the subset; the others
# teach it what a sign that it should not name looks like.
task: translation
out: runs/asl
card:
  description: >-
    Recognises isolated American Sign Language signs of a fixed vocabulary from the hands alone.
    Its text is the signs' English words in order, not a translation. It does not read
    fingerspelling, the face or grammar, and no Deaf signer has evaluated it.
  training_data: >-
    WLASL (Li et al., 2020): MediaPipe Hands keypoints of 1,000 signs, training signers only,
    alone and joined into composed sequences.
  licence: C-UDA 1.0, as WLASL. No commercial use.
corpus:
  folder: $SIGN_DATA/wlasl_hands
  subset: in_300
  extra_signs: [hello, goodbye, thank you, sorry, stop, wait, where, understand, slow, hungry,
                night, sister]
architecture:
  width: 192
  heads: 4
  feed_forward: 384
  convolution_layers: 2
  stride: 2
  encoder_layers: 2
  decoder_layers: 0
  local: true
  dropout: 0.1
trainer: {epochs: 60, batch_size: 48, threads: 1, gradient_clip: 5.0}
