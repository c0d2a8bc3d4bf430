# Your own videos of sentences, with ELAN files: the tier `text` holds the translations and, if you
# have one, `gloss` the signs. A model that translates needs thousands of sentences.
extends: own_signs.yaml
out: runs/own_sentences
card:
  description: Translates signed sentences from the hands and lips.
corpus: {kind: elan, folder: my_sentences}
features: {kind: keypoints, mouth: true}
architecture: {decoder_layers: 2, tied: true}
optimiser: {learning_rate: 0.002, label_smoothing: 0.1}
search: {beams: [1, 4], alphas: [1, 2]}
