# The paper's grid, with three further decodings and three controls. Its 120 trainings need a GPU.
# The shipped results have two of its three runs. config.yaml explains each setting.
study: paper
corpus: dekker
test_corpus: null
join_chapters: false
reading: {token_column: null, tag_column: null, tag_names: [], split_sentences: false}
correction:
  apply: []
  review: [untagged_character, unlisted_person, uncapitalised_person]
  types: {}
  focus: []
  model: null
model: null
encoder: google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: 512  # the shipped results were made so, though cased BERT has 384 trained positions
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
runs: 3
only_runs: []
seed: 0
keep_models: false  # all 120 would take 52 GB
training:
  k: [1, 2, 3, 4, 5, 6]
  shared_on: []
  epochs: 2
  batch_size: 8
  learning_rate: 2.0e-5
  schedule: constant
  shuffle: false
  sort_by: input  # the authors sorted by `sentence`, which order.yaml tests
  nameless_share: 1.0
  packed: false
  first_words: null
prediction: {skim: false, bfloat16: false}
