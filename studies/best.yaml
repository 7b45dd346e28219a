# The best method without an oracle, and its parts, on the paper's corpus and folds.
# docs/further-studies.md says how it was chosen.
extends: base
study: best
corpus: dekker
encoder: dslim/bert-large-NER@6fe43d9ec0bba0f67e367ecd74399216fc409c7f
heuristics: [none, passage, concordance]
oracles: []
decodings: [plain, valid_path, pooled, joined, merged]
k: [32]
oracle_k: []
candidates: 8
runs: 2
training:
  k: [32]
  shared_on: [passage, concordance]
  epochs: 1
  batch_size: 2
  learning_rate: 2.0e-5
  packed: true
