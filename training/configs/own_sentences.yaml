# Your own videos of sentences, with ELAN files: the tier `text` holds the translations and, if you
# have one, `gloss` the signs. A fixed set of sentences needs a few signers, as copycat.yaml shows.
# Free translation needs thousands of sentences.
extends: own_signs.yaml
out: runs/own_sentences
card:
  description: Translates signed sentences from the hands and lips.
corpus: {kind: elan, folder: my_sentences}
features: {kind: keypoints, mouth: true}
architecture: {decoder_layers: 1, source_positions: true}
augmentation: {word_dropout: 0.5}  # so that the decoder must look, and not recite a known sentence
# Label smoothing would leave each word in doubt, and so a whole sentence never `understood`.
optimiser: {learning_rate: 0.004, label_smoothing: 0}
search: {beams: [1, 4], alphas: [1, 2], ngram_order: 2, ngram_weights: [0, 1], gloss_bonuses: [0, 2]}
