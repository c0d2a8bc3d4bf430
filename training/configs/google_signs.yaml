# A recogniser of 250 ASL signs, from Google's Isolated Sign Language Recognition set. It starts from
# the bundled `open`, so nothing in it rules out commercial use.
extends: open_signs.yaml
out: runs/google_signs
card:
  description: >-
    Recognises 250 isolated American Sign Language signs from the dominant hand alone. Its text is
    the signs' English words in order, not a translation.
  training_data: Google's Isolated Sign Language Recognition set, split by participant.
  licence: Reported as CC BY 4.0.
  commercial_use: true
corpus: {kind: google_signs, folder: $ASL_SIGNS}
features: {weak_hand: false}
optimiser: {learning_rate: 0.004, weight_decay: 0.1}
augmentation: {keypoints: 1.15, joined_share: 0.2, chimeras: 0.1}
trainer: {epochs: 20, batch_size: 128}
