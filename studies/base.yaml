# The paper's curves with the paper's encoder, in the largest design that CPUs can finish.
# One model serves all heuristics. docs/further-studies.md says how it differs from the paper's design.
extends: paper
study: base
corpus: dekker
controls: {target_first: [], greedy: [], other_seed: []}
k: [1, 2, 4, 6]
oracle_k: [1, 2, 4]
runs: 1
keep_models: true
training:
  k: [1, 2, 4, 6]
  shared_on: [none, before, after, surrounding, random, samenoun, bm25]
  learning_rate: 5.0e-5
  schedule: linear
  shuffle: true
  nameless_share: 0.2
prediction: {skim: true, bfloat16: true}
