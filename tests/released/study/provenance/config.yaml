candidates: 4
controls:
  long_context: []
  target_loss: []
corpus: demo
correction:
  apply: [garbled_text, io_to_bio, untagged_character]
  model: null
  review: [inconsistent_name, inconsistent_type, family_name, partial_name, unlisted_person,
    uncapitalised_person, untagged_capital, model_person, model_place, model_group,
    model_disagreement]
  types: {PERSON: PER}
decodings: [plain, valid_path, pooled, joined]
encoder: ./encoder
folds: 2
heuristics: [bm25]
join_chapters: false
k: [1]
keep_models: true
only_folds: [0]
oracles: [bm25]
runs: 1
seed: 0
study: tiny
test_corpus: null
training:
  batch_size: 8
  epochs: 20
  k: [1]
  learning_rate: 0.005
  nameless_share: 1.0
  schedule: linear
  shared_on: [bm25]
  shuffle: true
validation: false
