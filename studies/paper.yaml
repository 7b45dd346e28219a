# The paper's grid, with three further decodings and three controls. Its 120 trainings need a GPU.
# The shipped results have two of its three runs. config.yaml explains each setting.
extends: defaults
study: paper
corpus: dekker
correction:
  apply: []
  review: [untagged_character, unlisted_person, uncapitalised_person]
  model: null
encoder: google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e
max_wordpieces: 512  # the shipped results were made so, though cased BERT has 384 trained positions
heuristics: [none, before, after, surrounding, random, samenoun, bm25]
oracles: [before, after, surrounding, random, samenoun, bm25, bm25_restricted]
controls:
  target_first: [before, bm25]
  greedy: [bm25]
  other_seed: [random, samenoun, bm25]
k: [1, 2, 3, 4, 5, 6]
candidates: 16
folds: 5
runs: 3
keep_models: false  # all 120 would take 52 GB
training:
  k: [1, 2, 3, 4, 5, 6]
  shared_on: []
  epochs: 2
  learning_rate: 2.0e-5
  schedule: constant
  shuffle: false
