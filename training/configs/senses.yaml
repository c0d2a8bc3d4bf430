# The sense disambiguation paper's Tables 1 to 4, on one split that is made before augmentation.
# Whatever is not set here has SignJoey's value by default.
task: translation
out: runs/senses
card:
  description: The sense disambiguation paper's model, for PHOENIX's weather reports alone.
  training_data: The sentences of RWTH-PHOENIX-Weather that have hand and face tracking.
  licence: That of RWTH-PHOENIX-Weather. No commercial use.
language: de
corpus:
  kind: phoenix_2012
  folder: $PHOENIX_2012
  full_stop: true
  alignment:
    method: bleu
    lines: $PHOENIX_2012/translation_full_set/glosses.train
    sentences: $PHOENIX_2012/translation_full_set/german.train
  placeholder: '\$'
  model_text: fill
  # language_model: {url: "http://localhost:8000/v1", model: NAME}
# homonyms: {path: homonyms.csv}
features: {kind: pictures, frame_step: 1}  # every frame, as in the paper's code
augmentation: {pictures: true}
trainer: {epochs: 5}
sweep:
  seeds: [1, 2, 3]
  grid:
    trainer.epochs: [5, 10, 20]
    architecture.width: [256, 512]
    trainer.batch_size: [16, 32, 64]
    optimiser.learning_rate: [1.0e-3, 1.0e-4, 1.0e-5]
  variants:
    wordset:
      {corpus: {alignment: {method: wordset}, model_text: none}, augmentation: {pictures: false}}
    wordset+fill: {corpus: {alignment: {method: wordset}}, augmentation: {pictures: false}}
    wordset+fill+aug: {corpus: {alignment: {method: wordset}}}
    bleu+fill+aug: {}
    translated+aug: {corpus: {alignment: null, model_text: translate}}
    efficientnet:
      corpus: {alignment: {method: wordset}}
      features: {backbone: google/efficientnet-b7}
      augmentation: {pictures: false}
    combined:
      combined:
        kind: phoenix
        folder: $PHOENIX
        full_stop: true
        keep_out: {kind: phoenix_2012, folder: $PHOENIX_2012}
    frame: &small {trainer: {epochs: 20}, optimiser: {learning_rate: 1.0e-4}}
    frame+mouth: {<<: *small, features: {parts: [frame, mouth]}}
    frame+hands: {<<: *small, features: {parts: [frame, hands]}}
    frame+hands+mouth: {<<: *small, features: {parts: [frame, hands, mouth]}}
    tuned: &tuned
      {init_from: training/configs/signjoey.yaml, trainer: {epochs: 40, batch_size: 64}}
    tuned+mouth: {<<: *tuned, features: {parts: [frame, mouth]}}
    tuned+hands: {<<: *tuned, features: {parts: [frame, hands]}}
    tuned+hands+mouth: {<<: *tuned, features: {parts: [frame, hands, mouth]}}
    thawed: {<<: *tuned, unfreeze_epochs: 3}
  tables:
    table_1: [grid_*]
    table_2: [wordset*, bleu+fill+aug, translated+aug]
    table_3: [bleu+fill+aug, efficientnet, combined, tuned, thawed]
    table_4_small: [frame*]
    table_4_tuned: [tuned*]
