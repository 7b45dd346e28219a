study: laptop
corpus: dekker
test_corpus: null
join_chapters: false
correction:
  apply: []
  review: [untagged_character, unlisted_person, uncapitalised_person]
  types: {PERSON: PER}
  model: null
encoder: sentence-transformers/all-MiniLM-L6-v2
heuristics: [none, before, after, surrounding, random, samenoun, bm25, names, reranker]
oracles: [before, after, surrounding, random, samenoun, bm25, bm25_restricted, reranker]
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: [bm25]
  long_context: [before, bm25]
k: [1, 2]
oracle_k: []
candidates: 8
folds: 5
only_folds: [0, 1]
validation: false
runs: 1
seed: 0
keep_models: true
training:
  k: [1, 2]
  shared_on: [none, before, after, surrounding, random, samenoun, bm25]
  epochs: 1
  batch_size: 8
  learning_rate: 0.0002
  schedule: linear
  shuffle: true
  nameless_share: 0.2
prediction: {skim: false, bfloat16: false}
