# Does context help a public model on 145 Wikipedia articles? WikiGold was labelled by Balasuriya,
# Ringland, Nothman, Murphy and Curran (2009), and is under CC BY 4.0.
extends: evaluate
study: wikigold
corpus: public:wikigold
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: [none, passage, concordance]
