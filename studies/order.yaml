# Trains the paper's `surrounding` models with their batches in the published order. They have the
# seeds and the training context of run 0 in paper.yaml.
extends: paper
study: order
corpus: dekker
heuristics: [none, surrounding]
oracles: []
controls: {target_first: [], greedy: [], other_seed: []}
runs: 1
keep_models: true
training:
  shared_on: [surrounding]  # so `none` is the same model without context
  sort_by: sentence
