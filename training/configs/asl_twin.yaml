# A smaller twin of `asl` that never sees the validation signers. It measures signs that rest on one
# clip, and taught signs.
extends: asl.yaml
out: runs/asl_twin
card:
  description: A twin of the bundled asl model, with one encoder. It is not meant for a robot.
  training_data: >-
    WLASL (Li et al., 2020), without the validation and the test signers, alone and joined into
    composed phrases.
corpus:
  # It learns these from their dictionary video alone. They are evenly spaced in the alphabet,
  # among the signs with a test clip.
  without:
    [about, age, always, apartment, army, australia, backpack, baseball, beautiful, believe,
     biology, book, brag, but, camp, care, chair, cheat, choose, clock, comb, contact, correct,
     cup, dance, delay, destroy, dissolve, doubt, drive, ear, egg, end, escape, excited, face,
     feel, fish, football, friend, future, glasses, graduate, gum, hat, helicopter, homework, how,
     important, insurance, japan, large, lazy, limit, lucky, match, meet, mom, most, museum,
     necklace, new, not, old, overwhelm, past, perspective, plus, power, priest, prove, quick,
     rainbow, reject, rich, run, save, secret, sew, short, since, sleep, soft, sour, square,
     stink, stress, sugar, sweetheart, television, themselves, time, travel, uncle, vacation,
     watch, west, why, with, wrong]
vocabulary:
  # It never sees these. They are evenly spaced among the distractors with three training clips
  # and a test clip.
  left_out:
    [across, allergy, answer, aunt, balloon, bedroom, bet, blind, break, calm, cards, cheap,
     clear, complex, couch, dead, describe, dictionary, double, dumb, earthquake, encourage,
     europe, exercise, fancy, flag, fox, function, golf, grow, hawaii, hit, if, inside, jesus,
     lesbian, loud, marry, mirror, move, nephew, nurse, operate, perfect, popular, print,
     question, ready, rise, scotland, service, single, smile, soup, spray, store, structure,
     swallow, thirsty, top]
members: 1
final_epochs: 0
trainer: {epochs: 32}
