# Would context help a NER model that you have, on your documents? Nothing is trained.
# Set `study`, `corpus` and `model`. The project's config.yaml explains each setting.
extends: defaults
study: evaluate
corpus: demo
model: dslim/bert-base-NER  # a Hugging Face name, name@revision or a folder
correction:
  types: {}  # for types that the model and the corpus name differently, as in {PERSON: PER}
  apply: []
  review: []
  model: null
# Local context, and two kinds of global context. The study reads the text under four times in all.
heuristics: [none, passage, concordance, names]
oracles: []
# These three take up to k sentences. Most others take exactly k: for them, use k: [2].
k: [32]
candidates: 4
