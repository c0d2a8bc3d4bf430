# PHOENIX-2014T's glosses to German. A small, heavily regularised network does best on 7,096 pairs.
task: translation
out: runs/gloss_to_text
card:
  description: Translates PHOENIX's glosses of weather reports into German. It takes no video.
  training_data: PHOENIX-2014T (Camgöz et al., 2018), annotations only.
  licence: That of PHOENIX-2014T. No commercial use.
language: de
corpus: {kind: phoenix, folder: $SIGN_DATA/phoenix, full_stop: true}
predicted_glosses: $SIGN_DATA/phoenix/predicted_glosses/test.gls
features: {kind: glosses}
vocabulary: {min_word_count: 2}
architecture:
  {width: 256, heads: 4, feed_forward: 512, encoder_layers: 2, decoder_layers: 2, tied: true,
   dropout: 0.2}
augmentation: {gloss_dropout: 0.05, word_dropout: 0.1}
optimiser:
  {kind: adamw, schedule: one_cycle, learning_rate: 0.0015, betas: [0.9, 0.98], weight_decay: 0.1,
   label_smoothing: 0.2}
trainer: {epochs: 26, batch_size: 64, validate_steps: 700, keep: last, threads: 1}
search: {beams: [3, 5], alphas: [1, 1.5, 2, 2.5]}
