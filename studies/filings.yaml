# Does context help a public model on eight loan agreements? They were labelled by Salinas Alvarado,
# Verspoor and Baldwin (2015), and are under CC BY 3.0.
extends: evaluate
study: filings
corpus: public:filings
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: [none, passage, concordance]
