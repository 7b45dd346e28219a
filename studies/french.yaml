# How far must context reach in seven whole French novels? They were labelled by Perrine Maurel,
# Una Faller and Romaric Parnasse (Maurel, Amalvy, Labatut and Alrahabi, 2025).
extends: defaults
study: french
corpus: public:french
correction: {apply: [], review: [], model: null}
encoder: google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8
max_wordpieces: 512
heuristics: [none, passage, concordance]
oracles: []
decodings: [plain, valid_path, pooled, joined, merged]
k: [32]
reach: [210, 3000, 30000]
folds: 3
training:
  k: [32]
  shared_on: [none, passage, concordance]
  epochs: 1
  batch_size: 8
  learning_rate: 5.0e-5
  packed: true
  first_words: 30000
prediction: {bfloat16: true}
