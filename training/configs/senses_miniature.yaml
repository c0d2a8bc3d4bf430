# Table 4's body-part settings on 60 PHOENIX videos, with crops from our tracker. So few clips
# show that everything runs, and nothing about quality.
task: translation
out: runs/senses_miniature
card:
  description: Knows 40 PHOENIX sentences by heart, and translates nothing else.
  training_data: 40 videos of PHOENIX-2014T (Camgöz et al., 2018).
  licence: That of PHOENIX-2014T. No commercial use.
language: de
corpus: {kind: table, folder: $SIGN_DATA/phoenix/videos, full_stop: true}
features: {kind: pictures, side: 96, frame_step: 4}
architecture:
  {width: 256, heads: 4, feed_forward: 512, encoder_layers: 2, decoder_layers: 2, tied: true}
optimiser: {kind: muon, schedule: one_cycle, learning_rate: 0.002}
trainer: {epochs: 60, batch_size: 10, keep: last, threads: 1}
search: {beams: [3], alphas: [1]}
sweep:
  variants:
    frame: {}
    frame+mouth: {features: {parts: [frame, mouth]}}
    frame+hands: {features: {parts: [frame, hands]}}
    frame+hands+mouth: {features: {parts: [frame, hands, mouth]}}
    tuned:
      init_from: training/configs/gloss_to_text.yaml
      unfreeze_epochs: 2
      features: {parts: [frame, hands, mouth]}
