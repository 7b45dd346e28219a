# The paper's curves with the paper's model, in the largest design that CPUs can finish.
# docs/results.md says how it differs from the paper's. config.yaml explains each setting.
study: base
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
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
k: [1, 2, 4, 6]
oracle_k: [1, 2, 4]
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
  k: [1, 2, 4, 6]
  shared_on: [none, before, after, surrounding, random, samenoun, bm25]
  epochs: 2
  batch_size: 8
  learning_rate: 5.0e-5
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 0.2
  packed: false
  first_words: null
prediction: {skim: true, bfloat16: true}
