# The paper's corpus at a size that a CPU finishes. config.yaml explains each setting.
study: laptop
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
encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: null
heuristics: [none, before, after, surrounding, random, samenoun, bm25, names, reranker]
oracles: [before, after, surrounding, random, samenoun, bm25, bm25_restricted, reranker]
parameters: {}
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: [bm25]
  long_context: [before, bm25]
  target_first: []
  greedy: []
  other_seed: []
k: [1, 2]
oracle_k: []
reach: []
candidates: 8
folds: 5
only_folds: [0, 1]
validation: false
runs: 1
only_runs: []
seed: 0
keep_models: true
training:
  k: [1, 2]
  shared_on: [none, before, after, surrounding, random, samenoun, bm25]
  epochs: 1
  batch_size: 8
  learning_rate: 2.0e-4
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 0.2
  packed: false
  first_words: null
prediction: {skim: false, bfloat16: false}
