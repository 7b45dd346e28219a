candidates: 8
controls:
  long_context: []
  target_loss: []
corpus: dekker-original
correction:
  apply: [garbled_text, io_to_bio, untagged_character, inconsistent_name, family_name,
    partial_name, uncapitalised_person, model_person, model_place]
  focus: [PER]
  model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
  review: [inconsistent_type, unlisted_person, untagged_capital, model_group, model_disagreement]
  types: {PERSON: PER}
decodings: [plain, valid_path, pooled, joined]
encoder: sentence-transformers/all-MiniLM-L6-v2
folds: 2
heuristics: []
join_chapters: false
k: [1, 2, 4]
keep_models: true
only_folds: []
oracle_k: []
oracles: []
prediction: {bfloat16: false, skim: false}
reading:
  split_sentences: false
  tag_column: null
  tag_names: []
  token_column: null
runs: 1
seed: 0
study: correction
test_corpus: null
training:
  batch_size: 8
  epochs: 12
  k: [1, 2, 4]
  learning_rate: 0.0002
  nameless_share: 1.0
  schedule: linear
  shared_on: [none, before, after, surrounding, random, bm25]
  shuffle: true
validation: false
