"""Lists the mentions that a study's model tagged wrongly, in a table for people to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import Entity, find_entities
from context_ner.evaluation.counting import ERRORS, outcomes
from context_ner.files.storage import Format

COLUMNS = "document,sentence,kind,gold,gold_type,prediction,predicted_type,text,retrieved"
SEPARATOR = " | "


@dataclass(frozen=True)
class Error:
    document: str
    sentence: int
    kind: str
    gold: list[Entity]
    predicted: list[Entity]
    context: tuple[int, ...]


@dataclass(frozen=True)
class CellErrors:
    k: int
    decoding: str
    errors: list[Error]


ERROR_LISTS = Format("errors", 1, list[CellErrors])


def find_errors(
    document: Document, tags: Sequence[Sequence[str]], contexts: Sequence[tuple[int, ...]]
) -> Iterator[Error]:
    """Yield an `Error` for each error in the document's predicted `tags`.

    These are the same errors that `counting.count_mentions` counts.
    """
    for number, (sentence, predicted) in enumerate(zip(document.sentences, tags, strict=True)):
        for entity, kind in outcomes(sentence, predicted):
            if kind in ERRORS:
                gold = [] if kind == "spurious" else [entity]
                overlapping = [
                    other
                    for other in find_entities(predicted)
                    if other.start < entity.end and entity.start < other.end
                ]
                yield Error(document.name, number, kind, gold, overlapping, contexts[number])


def as_row(error: Error, document: Document) -> tuple[object, ...]:
    """Return an error as a row of a table, in the order of COLUMNS."""
    tokens = document.sentences[error.sentence].tokens

    def words_and_types(entities: Sequence[Entity]) -> Iterator[str]:
        yield SEPARATOR.join(" ".join(tokens[entity.start : entity.end]) for entity in entities)
        yield SEPARATOR.join(entity.type for entity in entities)

    retrieved = (f"[{n}] {' '.join(document.sentences[n].tokens)}" for n in error.context)
    mentions = *words_and_types(error.gold), *words_and_types(error.predicted)
    place = error.document, error.sentence
    return *place, error.kind, *mentions, " ".join(tokens), " ".join(retrieved)
