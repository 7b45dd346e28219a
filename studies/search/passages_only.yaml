# The base-size twin, trained on passages alone, twice over. Give this file after studies/best.yaml.
study: search_passages_only
validation: true
only_folds: [0]
runs: 1
encoder: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
training: {learning_rate: 5.0e-5, epochs: 2, shared_on: [passage]}
