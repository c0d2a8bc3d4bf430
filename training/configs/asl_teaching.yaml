# A smaller twin of `asl` that never sees 60 of the signs, to measure teaching on. They are evenly
# spaced in the alphabet, among the distractors with three training clips and a test clip.
extends: asl.yaml
out: runs/asl_teaching
vocabulary:
  left_out:
    [across, allergy, answer, aunt, balloon, bedroom, bet, blind, break, calm, cards, cheap, clear,
     complex, couch, dead, describe, dictionary, double, dumb, earthquake, encourage, europe,
     exercise, fancy, flag, fox, function, golf, grow, hawaii, hit, if, inside, jesus, lesbian,
     loud, marry, mirror, move, nephew, nurse, operate, perfect, popular, print, question, ready,
     rise, scotland, service, single, smile, soup, spray, store, structure, swallow, thirsty, top]
members: 1
final_epochs: 0
augmentation: {keypoints: 1.0, joined_share: 0.3}
optimiser: {learning_rate: 0.004, weight_decay: 0.05}
trainer: {epochs: 24}
