# The bundled `turn` model: the timing of real Swedish conversations, filled with real movement, and
# real continuous signing as it is.
extends: robot.yaml
out: runs/turn
card:
  description: >-
    Projects signing activity from the height and the vertical speed of the higher wrist and from
    the head's movement, in robot and observer mode. It has seen composed dialogues and real
    monologues, and knows nothing of gaze, the face or meaning. No Deaf signer has evaluated it.
  training_data: >-
    Composed dialogues: gloss timing from STS-korpus (Stockholm University), filled with keypoints of
    How2Sign (Duarte et al., 2021), WLASL (Li et al., 2020) and INCLUDE (AI4Bharat). How2Sign's
    monologues, labelled by when the hands are at work. Training splits only.
  licence: >-
    No commercial use (STS-korpus, CC BY-NC-SA 4.0; How2Sign, reported as CC BY-NC 4.0; WLASL,
    C-UDA 1.0; INCLUDE, reported as CC BY 4.0).
corpus:
  kind: elan
  folder: $SIGN_DATA/sts
  annotations: eaf/*.eaf
  index: index.csv
  limit: 20
  compose_from: $SIGN_DATA/wlasl_videos
  include_from: $SIGN_DATA/include50
  continuous_from: $SIGN_DATA/how2sign
features: {modalities: [posture], velocity: false, head_motion: true}
architecture: {width: 32, feed_forward: 64, dropout: 0, context_frames: 30}
windows: {train_frames: 100}
optimiser: {learning_rate: 0.004}
trainer: {epochs: 6, threads: 1}
