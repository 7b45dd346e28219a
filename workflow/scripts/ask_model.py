from pathlib import Path

from context_ner.corpus import read_corpus
from context_ner.correction.form import repair_text
from context_ner.correction.opinions import OPINIONS
from context_ner.model.second_opinion import ask_model
from context_ner.splitting import split_sentences


def main(corpus: Path, model: Path, opinions: Path) -> None:
    documents = [split_sentences(repair_text(document)[0]) for document in read_corpus(corpus)]
    OPINIONS.write(opinions, ask_model(model, documents))
