"""Scores `tag` on an annotated corpus, with and without titles, and reading all or a sample."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from seqeval.metrics import classification_report
from whole_novel import RememberingModel, mapped

from context_ner.corpus.documents import Document
from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import with_sentence_breaks
from context_ner.tagging.mentions import Predict, find_entities_in
from context_ner.tagging.reading.spelling import plain_spelling
from context_ner.tagging.sampling import read_until_sure
from context_ner.tagging.tagger import DEFAULT_MODEL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of CoNLL files")
    parser.add_argument("--join-chapters", action="store_true", help="the files are one book's")
    parser.add_argument("--read-all", action="store_true", help="also score reading everything")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    books = list(map(with_sentence_breaks, read_corpus(arguments.corpus, arguments.join_chapters)))
    model = RememberingModel(arguments.model)
    ways: dict[str, Predict] = {"tag": partial(model.predict_from_a_sample, sample=read_until_sure)}
    if arguments.read_all:
        ways["tag --read-all"] = partial(model.predict, heuristic="none")
    print(f"{'F1':32}    all persons")
    for name, predict in ways.items():
        for option, titles in (("", True), (" --model-spans", False)):
            of_all, of_persons = score(books, predict, titles)
            print(f"{name + option:32}{of_all:7.2f} {of_persons:7.2f}", flush=True)


def score(books: Sequence[Document], predict: Predict, titles: bool) -> tuple[float, float]:
    gold, predicted = [], []
    for book in books:
        text = plain_spelling([sentence.tokens for sentence in book.sentences])
        tags = [["O"] * len(words) for words in text]
        for found in find_entities_in(text, predict, "joined", titles):
            span = found.span
            tags[found.sentence][span.start : span.end] = [f"I-{span.type}"] * len(span.indices)
            tags[found.sentence][span.start] = f"B-{span.type}"
        gold += [list(mapped(sentence.tags)) for sentence in book.sentences]
        predicted += [list(mapped(tuple(each))) for each in tags]
    report = classification_report(gold, predicted, output_dict=True, zero_division=0)
    return 100 * report["micro avg"]["f1-score"], 100 * report["PER"]["f1-score"]


if __name__ == "__main__":
    main()
