# Trains a NER model on your corpus, scores it, and saves it as results/mine/model.
# The epochs and the learning rate follow from the corpus and the encoder.
extends: defaults
study: mine
corpus: train.txt
dev_corpus: dev.txt     # optional; the best checkpoint and the best method are chosen on it
test_corpus: test.txt   # optional; without it, the corpus is cross-validated,
                        # and `context-ner run model` then trains the model to keep
encoder: google-bert/bert-base-cased
