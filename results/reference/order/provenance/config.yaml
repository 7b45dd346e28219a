study: order
corpus: dekker
dev_corpus: null
test_corpus: null
join_chapters: false
reading:
  token_column: null
  tag_column: null
  tag_names: []
  split_sentences: false
correction:
  apply: []
  review: [untagged_character, unlisted_person, uncapitalised_person]
  types: {}
  model: null
  focus: []
model: null
encoder: google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: 512
heuristics: [none, surrounding]
oracles: []
parameters: {}
labels: {}
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: []
  long_context: []
  target_first: []
  greedy: []
  other_seed: []
k: [1, 2, 3, 4, 5, 6]
oracle_k: []
reach: []
candidates: 16
folds: 5
only_folds: []
validation: false
runs: 1
only_runs: []
seed: 0
keep_models: true
training:
  k: [1, 2, 3, 4, 5, 6]
  shared_on: [surrounding]
  epochs: 2
  batch_size: 8
  learning_rate: 2.0e-05
  schedule: constant
  shuffle: false
  sort_by: sentence
  nameless_share: 1.0
  packed: false
  first_words: null
prediction: {skim: false, bfloat16: false}
