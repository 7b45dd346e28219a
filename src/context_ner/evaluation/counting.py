"""Counts gold, predicted and correct mentions, and each kind of error.

The counts are kept separately for each document, for each entity type, and for names that are and
are not in the training set. Every score in the report can then be computed from sums of these
counts.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

import pandas as pd

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.tags import Entity, find_entities

GROUP = ["document", "type", "seen"]
TOTALS = ["gold", "predicted", "correct"]
ERRORS = ["wrong_type", "wrong_boundary", "missed", "spurious"]


def names_in(documents: Iterable[Document]) -> set[tuple[str, ...]]:
    sentences = (sentence for document in documents for sentence in document.sentences)
    return {s.tokens[e.start : e.end] for s in sentences for e in find_entities(s.tags)}


def count_mentions(
    document: Document, tags: Sequence[Sequence[str]], seen: Container[tuple[str, ...]]
) -> pd.DataFrame:
    """Count a document's mentions and errors.

    `tags` holds the predicted tags, and `seen` holds the names that occur in the training set. The
    table has separate rows for each entity type, and for seen and unseen names.
    """
    counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for sentence, predicted in zip(document.sentences, tags, strict=True):
        for entity, outcome in outcomes(sentence, predicted):
            counts[entity.type, sentence.tokens[entity.start : entity.end] in seen][outcome] += 1
    # A document with no mention still gets a row, so that it counts among the test documents.
    groups = sorted(counts) or [("", False)]
    rows = [(document.name, *g, *(counts[g][name] for name in TOTALS + ERRORS)) for g in groups]
    return pd.DataFrame(rows, columns=GROUP + TOTALS + ERRORS)


def outcomes(sentence: Sentence, tags: Sequence[str]) -> Iterator[tuple[Entity, str]]:
    """Yield a pair (mention, column) for each count that a mention of the sentence adds to.

    The columns are those of TOTALS and ERRORS. For example, a gold mention that the model missed is
    yielded twice, with "gold" and with "missed". A gold mention either is correct or has exactly
    one error. A predicted mention that overlaps no gold mention is spurious.
    """
    gold, predicted = find_entities(sentence.tags), find_entities(tags)
    for entity in gold:
        yield entity, "gold"
        if entity in predicted:
            yield entity, "correct"
        elif any(other.indices == entity.indices for other in predicted):
            yield entity, "wrong_type"
        else:
            yield entity, "wrong_boundary" if _touches(entity, tags) else "missed"
    for entity in predicted:
        yield entity, "predicted"
        if not _touches(entity, sentence.tags):
            yield entity, "spurious"


def _touches(entity: Entity, tags: Sequence[str]) -> bool:
    return any(tags[index] != "O" for index in entity.indices)
