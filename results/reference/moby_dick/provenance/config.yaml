study: moby_dick
corpus: public:moby_dick
test_corpus: null
join_chapters: false
reading:
  token_column: null
  tag_column: null
  tag_names: []
  split_sentences: false
correction:
  apply: []
  review: []
  types: {CHR: PER, GRP: O, MSC: O, MISC: O}
  model: null
  focus: []
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
encoder: sentence-transformers/all-MiniLM-L6-v2
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: null
heuristics: [none, passage, concordance]
oracles: []
parameters: {}
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: []
  long_context: []
  target_first: []
  greedy: []
  other_seed: []
k: [32]
oracle_k: []
reach: [210, 3000, 30000]
candidates: 4
folds: 2
only_folds: []
validation: false
runs: 1
only_runs: []
seed: 0
keep_models: true
training:
  k: [1, 2, 4]
  shared_on: [none, before, after, surrounding, random, bm25]
  epochs: 12
  batch_size: 8
  learning_rate: 0.0002
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 1.0
  packed: false
  first_words: null
prediction: {skim: false, bfloat16: true}
