# How far must context reach in a whole novel, with a public model? Amalvy and Labatut (2024)
# labelled Moby Dick for their Novelties corpus.
extends: evaluate
study: moby_dick
corpus: public:moby_dick
correction:
  types: {CHR: PER, GRP: O, MSC: O, MISC: O}
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: [none, passage, concordance]
reach: [210, 3000, 30000]
prediction: {bfloat16: true}
