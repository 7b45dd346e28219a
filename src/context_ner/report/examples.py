"""Sentences that context fixed or broke, for the same model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import find_entities
from context_ner.prediction.tagger import Prediction

SHOWN = 5
MOST_WORDS = 80  # of a retrieved sentence

Marked = list[tuple[str, str]]  # runs of text, each with its type or ""


@dataclass(frozen=True)
class Example:
    document: str
    sentence: int
    alone: Marked
    with_context: Marked
    retrieved: list[tuple[int, str]]  # each with its distance, which is negative if it is earlier


@dataclass(frozen=True)
class Examples:
    total: int
    shown: list[Example]


def find_examples(
    predictions: Iterable[Prediction], k: int, documents: Sequence[Document]
) -> dict[str, Examples]:
    """A sentence is right if all its mentions are. Those shown are drawn at random."""
    by_name = {document.name: document for document in documents}
    at = {(p.k, p.document, p.sentence): p for p in predictions if p.k in (0, k)}
    found: dict[str, list[tuple[Prediction, Prediction]]] = {"fixed": [], "broke": []}
    for (its_k, name, sentence), after in at.items():
        before = at[0, name, sentence]
        if its_k and before.tags != after.tags:
            gold = find_entities(by_name[name].sentences[sentence].tags)
            was_right, is_right = (find_entities(p.tags) == gold for p in (before, after))
            if was_right != is_right:
                found["fixed" if is_right else "broke"].append((before, after))
    return {
        kind: Examples(
            len(pairs),
            [
                _example(by_name[before.document], before, after)
                for before, after in Random(0).sample(pairs, min(SHOWN, len(pairs)))
            ],
        )
        for kind, pairs in found.items()
        if pairs
    }


def _example(document: Document, before: Prediction, after: Prediction) -> Example:
    sentence = document.sentences[after.sentence]
    retrieved = []
    for other in after.context:
        words = document.sentences[other].tokens
        text = " ".join(words[:MOST_WORDS]) + " …" * (len(words) > MOST_WORDS)
        retrieved.append((other - after.sentence, text))
    alone, with_context = (_mark(sentence.tokens, p.tags) for p in (before, after))
    return Example(document.name, after.sentence, alone, with_context, retrieved)


def _mark(tokens: Sequence[str], tags: Sequence[str]) -> Marked:
    runs, done = [], 0
    for entity in find_entities(tags):
        runs += [
            (tokens[done : entity.start], ""),
            (tokens[entity.start : entity.end], entity.type),
        ]
        done = entity.end
    return [(" ".join(words), kind) for words, kind in [*runs, (tokens[done:], "")] if words]
