# The bundled `dgs` model. Its own clips are of few signers, so it starts from `asl`.
extends: own_signs.yaml
out: runs/dgs
card:
  description: >-
    Recognises 30 isolated German Sign Language signs from the hands alone. Its text is the signs'
    German words in order, not a translation. It does not read fingerspelling, mouthing or grammar.
    Its test clips share their signers with training, so expect less of it with a stranger. No Deaf
    signer has evaluated it.
  training_data: >-
    Keypoints of 30 signs from Tachionstrahl/SignLanguageRecognition, alone and joined into
    composed sequences, after pre-training on WLASL (Li et al., 2020), whose signs it also learns
    not to name. The validation clips joined for the last epochs, after the scores and the threshold
    here were measured.
  licence: Apache-2.0 for the 30 signs, and C-UDA 1.0 for WLASL. No commercial use.
language: de
corpus: {kind: dgs30, folder: $SIGN_DATA/dgs30}
foreign_signs: {kind: wlasl_hands, folder: $SIGN_DATA/wlasl_hands}
vocabulary:
  # These ASL signs may well look like one of the 30. As foreign signs they would teach the model
  # to tell the two corpora's trackers apart, not the signs.
  left_out: [drink, eat, food, house, hello, you, me, i, camera]
  spellings: [Bier, Computer, Deutschland, Foto, Fußball, Haus, Hose, Hunger, Land, Mainz, Software,
              Sonne, Tag, Universität, Welt, Wetter]
search: {precision: 0.985}  # its validation signers are no strangers, so it must ask for more
augmentation: {joined_share: 0.4}
final_epochs: 6
trainer: {epochs: 56, batch_size: 64, threads: 1}
