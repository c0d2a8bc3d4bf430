# The bundled `dgs_letters` model. Of its three DGS learners the third is kept out, to be tested on.
task: spelling
out: runs/dgs_letters
card:
  description: >-
    Reads the hand shapes of the German finger alphabet, one hand at a time. It is for deliberate
    spelling. It reads Ä, Ö and Ü as A, O and U, and has neither SCH nor digits. Its training hands
    are those of learners, and no Deaf signer has evaluated it.
  training_data: >-
    Single hands of two people from MoritzKronberger/FLAI, and the letters that ASL shares with DGS
    from borisgraudt/asl-ai, AriAlavi/SigNN and 13lack13lood/Hands-On-Fluency-backend. Open hands
    from ardamavi/Sign-Language-Digits-Dataset show it what no letter is.
  licence: MIT, CC0 and Apache-2.0. Commercial use is allowed.
  commercial_use: true
digits: false
train:
  - {folder: $SIGN_DATA/letters/dgs, where: {signer_id: "0"}, weight: 2}
  - {folder: $SIGN_DATA/letters/dgs, where: {signer_id: "1"}, weight: 2}
  - {folder: $SIGN_DATA/letters/asl, where: {source: graudt}, only: &shared abcdefghiklopqrsuvwxy}
  - {folder: $SIGN_DATA/letters/asl, where: {source: signn}, only: *shared}
  - {folder: $SIGN_DATA/letters/asl, where: {source: fluency}, only: *shared}
  - {folder: $SIGN_DATA/letters/asl, where: {source: ankara}, only: "3578"}
val:
  - {folder: $SIGN_DATA/letters/asl, where: {source: yumenin}, only: *shared}
test:
  - {folder: $SIGN_DATA/letters/dgs, where: {signer_id: "2"}}
trainer: {epochs: 6, batch_size: 256, keep: last, threads: 1}
