# Trains on NCBI Disease with the default recipe. Its 793 abstracts were labelled by Doğan, Leaman
# and Lu (2014). As is usual, its four kinds of mention count as one type.
extends: train
study: ncbi
corpus: public:ncbi_train
dev_corpus: public:ncbi_dev
test_corpus: public:ncbi_test
encoder: google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e
correction:
  types: {SpecificDisease: Disease, Modifier: Disease, DiseaseClass: Disease, CompositeMention: Disease}
