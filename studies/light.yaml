# A base-size model with no retrieval: less accurate than `best`, and far cheaper.
# docs/further-studies.md says how it was chosen.
extends: base
study: light
corpus: dekker
encoder: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: [none, names]
oracles: []
k: [2]
oracle_k: []
candidates: 8
training: {k: [2], shared_on: [none], batch_size: 16}
prediction: {skim: false, bfloat16: false}
