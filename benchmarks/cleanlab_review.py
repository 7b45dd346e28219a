"""Reviews the original corpus in cleanlab's order, with the model and the reviewer that we use."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.token_classification.filter import find_label_issues

from context_ner.corpus.sources import book_groups
from context_ner.corpus.tags import Entity
from context_ner.correction.alignment import answer_for
from context_ner.correction.book import NOTHING, types_of
from context_ner.correction.evaluation import Case
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import read_books
from context_ner.correction.opinions import OPINIONS
from context_ner.correction.questions import QUESTIONS, Question
from context_ner.correction.rules import MODEL_TYPES
from context_ner.correction.simulation import review_in_order
from context_ner.files.tables import write_table
from context_ner.study.results import read_settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder of a finished correction study")
    results = parser.parse_args().results
    study = read_settings(results)
    books, references = (
        {book.name: book for book in read_books(results / part, study.correction.form)[0]}
        for part in ("downloads/corpus", "downloads/reference")
    )
    asked = QUESTIONS.read(results / "correction/questions.json")
    opinions, groups = (
        OPINIONS.read(results / "correction/opinions.json"),
        book_groups(study.corpus),
    )
    after_rules = [
        Case(
            book,
            groups.get(name, ""),
            [question for question in asked if question.book == name],
            answer_for(book, references[name]),
            opinions[name],
        )
        for name, book in books.items()
    ]
    alone = [replace(case, questions=[]) for case in after_rules]
    curves = [
        review_in_order(cases, cleanlabs_rows(cases), name)
        for name, cases in (("cleanlab", after_rules), ("cleanlab alone", alone))
    ]
    write_table(results / "correction/cleanlab.csv", pd.concat(curves))
    for curve in curves:
        print(curve[curve["rows"].isin([0, 100, 300, 1000, len(curve) - 1])].round(2))


def cleanlabs_rows(cases: Sequence[Case]) -> list[Question]:
    """As in our sheet, one row holds a book's flagged mentions with the same words and type."""
    books = [case.corrected() for case in cases]
    tagged = {entity.type for book in books for entity in book.entities}
    types = [NOTHING, *(kind for kind in MODEL_TYPES if kind in tagged)]
    labels, probabilities = [], []
    for case, book in zip(cases, books, strict=True):
        evidence = Evidence(book, set(), case.opinions)
        words = map(evidence.own_types, range(len(book.tokens)))
        rows = np.array([[word.get(kind, 0) for kind in types] for word in words])
        rows[:, 0] = (1 - rows[:, 1:].sum(-1)).clip(0)  # the model's other types count as none
        probabilities.append(rows / rows.sum(-1, keepdims=True))
        labels.append([types.index(kind) for kind in types_of(book.tags)])
    flagged: dict[tuple[str, str, str], dict[Entity, None]] = defaultdict(dict)
    for number, index in find_label_issues(labels, probabilities, n_jobs=1):
        book = books[number]
        span = book.entity_at.get(index, Entity(index, index + 1, NOTHING))
        flagged[book.name, book.text(span.start, span.end), span.type][span] = None
    return [Question(repr(key), key[0], tuple(spans), (), (), 0) for key, spans in flagged.items()]


if __name__ == "__main__":
    main()
