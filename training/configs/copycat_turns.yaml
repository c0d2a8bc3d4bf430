# own_desk.yaml on CopyCat's phrases. `python -m benchmarks projection` writes the recordings, trains
# this model and measures it.
extends: own_desk.yaml
out: runs/copycat_turns
card:
  training_data: CopyCat (Georgia Tech), with a synthetic body and synthetic rests.
  licence: None is stated for CopyCat, so use this model only to measure.
corpus:
  folder: cache/copycat_turns
  label: CopyCat, with synthetic rests
  keypoints: ["{name}.pose"]
  index: index.csv
augmentation: {dropouts: false}  # its tracker lost the hands often enough
prepare_workers: 1
trainer: {threads: 1}
