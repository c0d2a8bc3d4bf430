# SignJoey as published, on its own feature files. It is also the pre-training of senses.yaml,
# whose held-out clips it must not see; corpus.keep_out=null trains on all.
task: translation
out: runs/signjoey
card:
  description: SignJoey's joint transformer. It reads precomputed features, not video.
  training_data: PHOENIX-2014T (Camgöz et al., 2018), as SignJoey's feature files.
  licence: That of PHOENIX-2014T. No commercial use.
language: de
corpus:
  kind: signjoey
  folder: $SIGNJOEY_DATA
  keep_out: {kind: phoenix_2012, folder: $PHOENIX_2012}
features: {kind: vectors}
