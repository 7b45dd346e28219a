from pathlib import Path

from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.correction.normalisation import repair_text
from context_ner.correction.opinions import OPINIONS
from context_ner.model.second_opinion import ask_model


def main(corpus: Path, model: Path, kept: Path, logic: str, opinions: Path) -> None:
    documents = [split_sentences(repair_text(document)[0]) for document in read_corpus(corpus)]
    OPINIONS.write(opinions, ask_model(model, documents, kept, logic))
