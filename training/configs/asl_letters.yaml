# The bundled `asl_letters` model. Only sources that allow any use are trained on.
task: spelling
out: runs/asl_letters
card:
  description: >-
    Reads the hand shapes of the ASL alphabet and of the digits 0 to 9, one hand at a time. It is for
    deliberate spelling, not for fluent fingerspelling or number signs above nine. Its training
    hands are most likely those of learners, and no Deaf signer has evaluated it.
  training_data: >-
    Single hands from borisgraudt/asl-ai, AriAlavi/SigNN, 13lack13lood/Hands-On-Fluency-backend and
    ardamavi/Sign-Language-Digits-Dataset, and the letters of MoritzKronberger/FLAI that ASL shares.
  licence: CC0, Apache-2.0 and MIT. Commercial use is allowed.
  commercial_use: true
train:
  - {folder: $SIGN_DATA/letters/asl, where: {source: graudt}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: signn}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: fluency}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: ankara}, weight: 2}
  # All still letters but T have the same shape in DGS, which adds three people. Its M and N, with
  # the fingers hanging over the thumb, are also the forms of ASL's older charts.
  - {folder: $SIGN_DATA/letters/dgs, only: abcdefghiklmnopqrsuvwxy}
val:
  - {folder: $SIGN_DATA/letters/asl, where: {source: bison}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: darka}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: yumenin}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: nejohnson}}
  - {folder: $SIGN_DATA/letters/asl, where: {source: hack112}}
test:
  - {folder: $SIGN_DATA/letters/asl, where: {source: massey}}
trainer: {epochs: 6, batch_size: 256, keep: last, threads: 1}
