# Every setting, with its default. As it stands, this runs the demo.

# The results go to results/<study>/.
study: demo

# `demo`, `dekker` (the paper's corpus, downloaded), or the path of a CoNLL file or folder.
corpus: demo

# A folder or URL that stands in for https://raw.githubusercontent.com.
# If it is null, CONTEXT_NER_MIRROR is used.
mirror: null

correction:
  # The rules whose flags change the corpus: untagged_character, unlisted_person,
  # uncapitalised_person. The flags of the others are only listed.
  apply: [untagged_character]

# A Hugging Face encoder, by name or folder.
encoder: sentence-transformers/all-MiniLM-L6-v2

# The heuristics to test as they are, and those to test as oracles. The baseline always runs.
heuristics: [none, before, after, surrounding, random, samenoun, bm25]
oracles: [before, after, surrounding, random, samenoun, bm25, bm25_restricted]

# The numbers of context sentences to test with, 32 at most. `surrounding` takes the even ones.
k: [1, 2, 4]

# How many sentences an oracle chooses from, 32 at most.
candidates: 8

# Cross-validation over whole documents. `only_folds: [0, 1]` runs two of the folds; [] runs all.
folds: 2
only_folds: []

# Each run trains again on the same folds, with another seed.
runs: 1
seed: 0

training:
  # Each training sentence draws its k once from this list. Changing it retrains.
  k: [1, 2, 4]

  # One model serves all heuristics, and each training sentence draws its context from one of
  # these. With [], each heuristic has a model of its own, as in the paper.
  shared_on: [none, before, after, surrounding, random, samenoun, bm25]

  # The demo's corpus is tiny, so it takes many epochs. One or two suit a real corpus.
  epochs: 12
  batch_size: 8
  learning_rate: 2.0e-4

  # `constant`, or `linear`: up over the first tenth of the steps, then down to zero.
  schedule: linear

  # With false, batches run from short inputs to long ones.
  shuffle: true
