# A base-size model with no retrieval: less accurate than `best`, and far cheaper.
# docs/results.md says how it was chosen. config.yaml explains each setting.
study: light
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
encoder: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: 512  # the shipped results were made so, though cased BERT has 384 trained positions
heuristics: [none, names]
oracles: []
parameters: {}
decodings: [plain, valid_path, pooled, joined]
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
k: [2]
oracle_k: []
reach: []
candidates: 8
folds: 5
only_folds: []
validation: false
runs: 1
only_runs: []
seed: 0
keep_models: true
training:
  k: [2]
  shared_on: [none]
  epochs: 2
  batch_size: 16
  learning_rate: 5.0e-5
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 0.2
  packed: false
  first_words: null
prediction: {skim: false, bfloat16: false}
