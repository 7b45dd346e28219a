study: light
corpus: dekker
test_corpus: null
join_chapters: false
correction:
  apply: []
  review: [untagged_character, unlisted_person, uncapitalised_person]
  types: {PERSON: PER}
  model: null
encoder: dslim/bert-base-NER
heuristics: [none, names]
oracles: []
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: []
  long_context: []
k: [2]
oracle_k: []
candidates: 8
folds: 5
only_folds: []
validation: false
runs: 1
seed: 0
keep_models: true
training:
  k: [2]
  shared_on: [none]
  epochs: 2
  batch_size: 16
  learning_rate: 5.0e-05
  schedule: linear
  shuffle: true
  nameless_share: 0.2
prediction: {skim: false, bfloat16: false}
