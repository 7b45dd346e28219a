# The best method with a base-size encoder.
extends: best
study: search_packed
validation: true
only_folds: [0]
runs: 1
encoder: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
training: {learning_rate: 5.0e-5}
