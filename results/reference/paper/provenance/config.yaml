study: paper
corpus: dekker
test_corpus: null
join_chapters: false
correction:
  apply: []
  review: [untagged_character, unlisted_person, uncapitalised_person]
  types: {PERSON: PER}
  model: null
encoder: google-bert/bert-base-cased
heuristics: [none]
oracles: []
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: []
  long_context: []
k: [1, 2, 3, 4, 5, 6]
oracle_k: []
candidates: 16
folds: 5
only_folds: []
validation: false
runs: 1
seed: 0
keep_models: false
training:
  k: [1, 2, 3, 4, 5, 6]
  shared_on: []
  epochs: 2
  batch_size: 8
  learning_rate: 2.0e-05
  schedule: constant
  shuffle: false
  nameless_share: 1.0
prediction: {skim: false, bfloat16: false}
