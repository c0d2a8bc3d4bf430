# Your own videos or .pose files of single signs, in a folder for each word: my_signs/help/1.mp4, or
# my_signs/anna/help/1.mp4 to name the signer. ELAN files with a tier `gloss` serve too. It starts
# from the bundled `asl`, whatever your sign language, and so is for non-commercial use too.
task: translation
out: runs/own_signs
card:
  description: Recognises a fixed vocabulary of signs from the hands.
  training_data: The owner's videos.
  licence: That of the videos.
corpus: {kind: folders, folder: my_signs}
# Unless your glosses are English or German, say which of them answer, negate, ask and greet:
# meanings: {yes: [oui], no: [non], negation: [pas, jamais], question: [où], greeting: [bonjour]}
init_from: asl
features: {kind: keypoints}
architecture:
  {width: 192, heads: 4, feed_forward: 384, convolution_layers: 2, stride: 2, encoder_layers: 2,
   decoder_layers: 0, local: true}
augmentation: {chimeras: 0.4}
optimiser:
  {kind: muon, schedule: one_cycle, learning_rate: 0.001, weight_decay: 0.05, label_smoothing: 0.2}
trainer: {epochs: 40, batch_size: 16, validate_steps: 0, keep: last}
