"""Scores the correction of a corpus against a reference corpus.

The reference corpus is another version of the same text, whose tags serve as the gold standard.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from context_ner.corpus.metrics import METRICS, metric_of
from context_ner.corpus.tags import Entity
from context_ner.correction.alignment import ReferenceEntities
from context_ner.correction.applying_edits import settle
from context_ner.correction.book import NOTHING, Book
from context_ner.correction.opinions import Opinions
from context_ner.correction.questions import Question
from context_ner.correction.reviewer_edits import Ruling

ALL = "all"


@dataclass(frozen=True)
class Case:
    """One book before correction, with everything that is needed to score its correction.

    `questions` holds the changes that the correction rules propose. `answer` holds the gold
    entities, which come from the reference corpus. `opinions` holds a NER model's tag
    probabilities. `group` names a subset of the books that is also scored separately, such as the
    held-out books.
    """

    book: Book
    group: str
    questions: list[Question]
    answer: ReferenceEntities
    opinions: Opinions | None

    @cached_property
    def true_entity_at(self) -> dict[int, Entity]:
        return {index: entity for entity in self.answer.entities for index in entity.indices}

    def is_right(self, span: Entity) -> bool:
        if span.type == NOTHING:
            return self.true_entity_at.keys().isdisjoint(span.indices)
        return span in self.answer.entities

    def count(self, book: Book) -> Counter[tuple[str, str]]:
        """Count the entities of each type, for scoring `book` against the gold entities.

        `book` is this case's book at any stage of correction. Each key is a type with one of these
        words:

        - "found" counts the entities that are tagged in `book`.
        - "true" counts the gold entities.
        - "right" counts the true positives.
        """
        counts = Counter((entity.type, "found") for entity in book.entities)
        counts.update((e.type, "right") for e in self.answer.entities.intersection(book.entities))
        counts.update((entity.type, "true") for entity in self.answer.entities)
        counts.update((kind, "true") for kind in self.answer.lost)
        return counts

    def corrected(self, rulings: Sequence[Ruling] = ()) -> Book:
        return settle(self.book, self.questions, rulings).book


def score_corrections(cases: Sequence[Case]) -> pd.DataFrame:
    """Return precision, recall and F1 for each group of books and each entity type.

    The books are scored twice: before and after the rules make their automatic changes.
    """
    rows = []
    for group, members in _groups(cases):
        for stage in "before", "after":
            books = [case.corrected() if stage == "after" else case.book for case in members]
            counts = sum(map(Case.count, members, books), Counter[tuple[str, str]]())
            for kind in [*sorted({kind for kind, _ in counts}), ALL]:
                rows.append(
                    {"books": group, "stage": stage, "type": kind, **score_counts(counts, kind)}
                )
    return pd.DataFrame(rows)


def score_rules(cases: Sequence[Case]) -> pd.DataFrame:
    """Return a table of how often each correction rule is correct.

    A flag is one mention for which a rule proposes a change. The column `yield` counts the flags
    that agree with the reference corpus. If several rules raise the same flag, the flag counts for
    each of them.
    """
    rows = []
    for group, members in _groups(cases):
        flags, right = Counter[str](), Counter[str]()
        for case in members:
            for question in case.questions:
                for rule in question.rules:
                    flags[rule] += len(question.spans)
                    right[rule] += sum(map(case.is_right, question.spans))
        rows += [(group, r, flags[r], right[r], 100 * right[r] / flags[r]) for r in sorted(flags)]
    return pd.DataFrame(rows, columns=["books", "rule", "flags", "yield", "precision"])


def _groups(cases: Sequence[Case]) -> Iterator[tuple[str, list[Case]]]:
    yield ALL, list(cases)
    for group in sorted({case.group for case in cases} - {""}):
        yield group, [case for case in cases if case.group == group]


def score_counts(counts: Counter[tuple[str, str]], kind: str) -> dict[str, float]:
    right, found, true = (
        sum(n for (each, what), n in counts.items() if what == name and kind in (each, ALL))
        for name in ("right", "found", "true")
    )
    return {metric: float(metric_of(metric, true, found, right)) for metric in METRICS}
