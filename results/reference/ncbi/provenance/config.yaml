study: ncbi
corpus: public:ncbi_train
dev_corpus: public:ncbi_dev
test_corpus: public:ncbi_test
join_chapters: false
reading:
  token_column: null
  tag_column: null
  tag_names: []
  split_sentences: false
correction:
  apply: [garbled_text]
  review: [inconsistent_name, inconsistent_type, family_name, partial_name, unlisted_person,
    uncapitalised_person, model_person, model_place, model_group, model_disagreement,
    untagged_capital]
  types: {SpecificDisease: Disease, Modifier: Disease, DiseaseClass: Disease, CompositeMention: Disease}
  model: auto
  focus: []
model: null
encoder: google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: null
heuristics: [none, passage]
oracles: []
parameters: {}
labels: {}
decodings: [plain, valid_path, pooled, joined]
controls:
  target_loss: []
  long_context: []
  target_first: []
  greedy: []
  other_seed: []
k: [32]
oracle_k: []
reach: []
candidates: 8
folds: 2
only_folds: []
validation: false
runs: 1
only_runs: []
seed: 0
keep_models: true
training:
  k: [32]
  shared_on: [none, passage]
  epochs: auto
  batch_size: 8
  learning_rate: auto
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 1.0
  packed: true
  first_words: null
prediction: {skim: false, bfloat16: false}
