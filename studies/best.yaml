# The best method without an oracle, and its parts, on the paper study's folds.
# docs/results.md says how it was chosen. config.yaml explains each setting.
study: best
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
encoder: dslim/bert-large-NER@6fe43d9ec0bba0f67e367ecd74399216fc409c7f
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: 512  # the shipped results were made so, though cased BERT has 384 trained positions
heuristics: [none, passage, concordance]
oracles: []
parameters: {}
decodings: [plain, valid_path, pooled, joined, merged]
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
k: [32]
oracle_k: []
reach: []
candidates: 8
folds: 5
only_folds: []
validation: false
runs: 2
only_runs: []
seed: 0
keep_models: true
training:
  k: [32]
  shared_on: [passage, concordance]
  epochs: 1
  batch_size: 2
  learning_rate: 2.0e-5
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 0.2
  packed: true
  first_words: null
prediction: {skim: true, bfloat16: true}
