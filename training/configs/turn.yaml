# The bundled `turn` model: the timing of real Swedish conversations, filled with real ASL movement.
extends: robot.yaml
out: runs/turn
card:
  description: >-
    Projects signing activity from the hands and wrists, in robot and observer mode. It has seen only
    composed dialogues, so it knows that hands on their way to rest end a turn, and nothing of
    gaze, the face or meaning. No Deaf signer has evaluated it.
  training_data: >-
    Composed dialogues: gloss timing from STS-korpus (Stockholm University), filled with our
    tracker's keypoints of WLASL videos (Li et al., 2020). Training splits of both.
  licence: No commercial use (STS-korpus, CC BY-NC-SA 4.0; WLASL, C-UDA 1.0).
corpus:
  kind: elan
  folder: $SIGN_DATA/sts
  annotations: eaf/*.eaf
  index: index.csv
  compose_from: $SIGN_DATA/wlasl_videos
trainer: {threads: 1}
