# The base-size model on single sentences.
extends: best
study: search_light
validation: true
only_folds: [0]
runs: 1
encoder: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: [none]
training: {learning_rate: 5.0e-5, epochs: 2, batch_size: 16, shared_on: [none], packed: false}
