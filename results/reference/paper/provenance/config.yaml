study: paper
corpus: dekker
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
heuristics: [none, before, after, surrounding, random, samenoun, bm25]
oracles: [before, after, surrounding, random, samenoun, bm25, bm25_restricted]
parameters: {}
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: []
  long_context: []
  target_first: [before, bm25]
  greedy: [bm25]
  other_seed: [random, samenoun, bm25]
k: [1, 2, 3, 4, 5, 6]
oracle_k: []
reach: []
candidates: 16
folds: 5
only_folds: []
validation: false
runs: 2
only_runs: []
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
  packed: false
  first_words: null
prediction: {skim: false, bfloat16: false}
