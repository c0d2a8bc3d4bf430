# The projection paper's experiment. Whatever is not set here has the paper's value by default.
task: turntaking
out: runs/paper
card:
  description: The projection paper's model. It expects OpenPose points in the corpus's framing.
  training_data: Public DGS Corpus (Hamburg University).
  licence: That of the Public DGS Corpus. Linguistic research only.
corpus:
  kind: dgs
  folder: $DGS_CORPUS
augmentation: {swap: false}
optimiser: {schedule: constant}
trainer: {epochs: 30, batch_size: 8}
sweep:
  seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
  variants:
    hands: {features: {modalities: [hands]}}
    eyes: {features: {modalities: [eyes]}}
    mouth: {features: {modalities: [mouth]}}
    hands+eyes: {features: {modalities: [hands, eyes]}}
    hands+mouth: {features: {modalities: [hands, mouth]}}
    eyes+mouth: {features: {modalities: [eyes, mouth]}}
    hands+eyes+mouth: {features: {modalities: [hands, eyes, mouth]}}
  # parallel: 10
  # slurm: {partition: gpu, time: 600, gpus_per_node: 1, cpus_per_task: 8}
