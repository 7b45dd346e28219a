# What the oracle really shows, with the base study's model and a second seed. Folds 1 and 4 are
# those in which `before` fell most after k = 4.
extends: base
study: oracle
corpus: dekker
heuristics: [none, before, random, bm25, embeddings]
oracles: [random, bm25, embeddings]
controls:
  target_first: [before]
  greedy: [bm25]
  other_seed: [random, bm25, embeddings]
only_folds: [1, 4]
runs: 2
