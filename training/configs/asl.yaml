# The bundled `asl` model. It names the signs of the subset most readily, and those with one clip
# only when it is asked for them.
task: translation
out: runs/asl
card:
  description: >-
    Finds American Sign Language signs of a fixed vocabulary in single signs and phrases, from the
    hands alone. Its text is the signs' English words in order, not a translation. It does not read
    fingerspelling, the face or grammar, a sign made twice in a row counts once, and no Deaf signer
    has evaluated it.
  training_data: >-
    WLASL (Li et al., 2020) without the test signers: MediaPipe Hands keypoints of 1,000 signs, and
    one video for most of its 2,000, alone and joined into composed phrases. The validation signers
    joined for the last epochs, after the scores and the threshold here were measured.
  licence: C-UDA 1.0, as WLASL. No commercial use.
corpus: {kind: wlasl_hands, folder: $SIGN_DATA/wlasl_hands}
combined:
  kind: wlasl_videos
  folder: $SIGN_DATA/wlasl_dictionary
  # These videos name no signer, but come from the studio of a test signer (model-labelled).
  without:
    [action, aim, amazing, behavior, bike, breathe, breeze, broke, camel, camping, click,
     closet, clumsy, coat, coconut, comment, commit, disgusted, eyes, fool, gas, gasoline,
     grey, hang up, hippopotamus, impact, inspect, joy, left, lift, motor, notice, octopus,
     pack, physician, polar bear, post, proof, recent, ring, silver, smoking, snowman, spread,
     spring, ten, tv, whale]
init_from: open
vocabulary:
  subset: in_300
  extra_signs: [hello, goodbye, thank you, sorry, stop, wait, where, understand, slow, hungry,
                night, sister]
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 2, stride: 2, encoder_layers: 2,
   decoder_layers: 0, local: true}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.007, weight_decay: 0.1, label_smoothing: 0.2}
augmentation: {keypoints: 1.4, joined_share: 0.5, faults: 0.45}
search: {precision: 0.925}  # of the core's signs; with less, too many others are misread
members: 3
final_epochs: 8
trainer: {epochs: 80, batch_size: 256, validate_steps: 250, keep: last, threads: 1}
