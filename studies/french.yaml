# How far must context reach in seven whole French novels? They were labelled by Perrine Maurel,
# Una Faller and Romaric Parnasse (Maurel, Amalvy, Labatut and Alrahabi, 2025).
# config.yaml explains each setting.
study: french
corpus: public:french
test_corpus: null
join_chapters: false
reading: {token_column: null, tag_column: null, tag_names: [], split_sentences: false}
correction:
  apply: []
  review: []
  types: {}
  focus: []
  model: null
model: null
encoder: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: 512
heuristics: [none, passage, concordance]
oracles: []
parameters: {}
decodings: [plain, valid_path, pooled, joined, merged]
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
k: [32]
oracle_k: []
reach: [210, 3000, 30000]
candidates: 8
folds: 3
only_folds: []
validation: false
runs: 1
only_runs: []
seed: 0
keep_models: true
training:
  k: [32]
  shared_on: [none, passage, concordance]
  epochs: 1
  batch_size: 8
  learning_rate: 5.0e-5
  schedule: linear
  shuffle: true
  sort_by: input
  nameless_share: 1.0
  packed: true
  first_words: 30000
prediction: {skim: false, bfloat16: true}
