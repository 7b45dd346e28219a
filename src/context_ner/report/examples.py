"""Finds example sentences in which context fixed a model's errors, or caused new errors.

Each example compares two predictions of the same model, one without context and one with context.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from random import Random

from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.tags import find_entities
from context_ner.prediction.tagger import Prediction

SHOWN = 5
# The examples quote little of the corpus. People share their reports, and a corpus may be in
# copyright or confidential.
WORDS_QUOTED = 15  # the most words that are quoted from one sentence
RETRIEVED_QUOTED = 2
MOST_WORDS = 600
MOST_OF_A_DOCUMENT = 0.15
QUOTING = (
    f"They quote at most {WORDS_QUOTED} words of a sentence, {RETRIEVED_QUOTED} of its retrieved "
    f"sentences, {MOST_OF_A_DOCUMENT:.0%} of a document and {MOST_WORDS} words in all."
)

# A quoted sentence is a list of spans. Each span has its text, its predicted entity type ("" if it
# has none), and whether that prediction is correct.
Marked = list[tuple[str, str, bool]]
Allowance = dict[str, float]  # how many more words may be quoted from each document


@dataclass(frozen=True)
class Example:
    document: str
    sentence: int
    alone: Marked
    with_context: Marked
    # The distance and the text of each quoted context sentence. The distance is counted in
    # sentences from the example, and is negative for an earlier sentence.
    retrieved: list[tuple[int, str]]
    unquoted: int  # the number of retrieved sentences that are not quoted


@dataclass(frozen=True)
class Examples:
    total: int
    shown: list[Example]


def allowance_for(documents: Iterable[Document]) -> Allowance:
    return {book.name: MOST_OF_A_DOCUMENT * len(tokens_of(book)) for book in documents}


def find_examples(
    predictions: Iterable[Prediction], k: int, documents: Sequence[Document], allowance: Allowance
) -> dict[str, Examples]:
    """Return examples of the sentences that k sentences of context "fixed" and "broke".

    A sentence is correct if its predicted mentions equal its gold mentions. Context fixed a
    sentence if the sentence is correct only with context. Context broke a sentence if the sentence
    is correct only without context.

    The examples are drawn at random. The number of words that they quote is deducted from
    `allowance`.
    """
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
    drawn = {kind: _affordable(pairs, by_name, allowance) for kind, pairs in found.items()}
    shown: dict[str, list[Example]] = {kind: [] for kind in found}
    # Fixed and broken sentences are drawn in turn, so that neither kind uses up the whole allowance
    # of a short document.
    for _ in range(SHOWN):
        for kind, examples in drawn.items():
            shown[kind] += islice(examples, 1)
    return {kind: Examples(len(pairs), shown[kind]) for kind, pairs in found.items() if pairs}


def _affordable(
    pairs: list[tuple[Prediction, Prediction]], books: Mapping[str, Document], allowance: Allowance
) -> Iterator[Example]:
    """Yield examples in random order, skipping those that would exceed a limit on quotation."""
    # A report has up to four lists of examples, which share MOST_WORDS equally. The best heuristic
    # has a list of fixed sentences and a list of broken ones. The best oracle, which picks context
    # by the gold tags, has the same two lists.
    share = MOST_WORDS // 4
    for before, after in Random(0).sample(pairs, len(pairs)):
        book = books[after.document]
        quoted = [book.sentences[n] for n in (after.sentence, *_nearest(after))]
        words = sum(min(len(sentence.tokens), WORDS_QUOTED) for sentence in quoted)
        if words <= min(share, allowance[book.name]):
            share -= words
            allowance[book.name] -= words
            yield _example(book, before, after)


def _nearest(prediction: Prediction) -> list[int]:
    """Return the retrieved sentences to quote, in the document's order."""
    by_distance = sorted(prediction.context, key=lambda other: abs(other - prediction.sentence))
    return sorted(by_distance[:RETRIEVED_QUOTED])


def _example(document: Document, before: Prediction, after: Prediction) -> Example:
    tokens = document.sentences[after.sentence].tokens
    changed = next(
        n for n, (a, b) in enumerate(zip(before.tags, after.tags, strict=True)) if a != b
    )
    retrieved = []
    for other in _nearest(after):
        words = document.sentences[other].tokens
        shared = words.index(tokens[changed]) if tokens[changed] in words else 0
        [(text, *_)] = _excerpt(words, (), (), shared)
        retrieved.append((other - after.sentence, text))
    gold = document.sentences[after.sentence].tags
    alone, with_context = (_excerpt(tokens, p.tags, gold, changed) for p in (before, after))
    unquoted = len(after.context) - len(retrieved)
    return Example(document.name, after.sentence, alone, with_context, retrieved, unquoted)


def _excerpt(
    tokens: Sequence[str], tags: Sequence[str], gold: Sequence[str], around: int
) -> Marked:
    """Return the words near the token at index `around`, as spans marked correct or wrong.

    A gold mention that the model missed becomes a span that is marked wrong and has no type.
    """
    start = max(0, min(around - WORDS_QUOTED // 2, len(tokens) - WORDS_QUOTED))
    end = min(start + WORDS_QUOTED, len(tokens))
    true = find_entities(gold)
    missed = (e for e in true if all(tags[n] == "O" for n in e.indices))
    marks = {n: (e.start, "", False) for e in missed for n in e.indices}
    marks |= {n: (e.start, e.type, e in true) for e in find_entities(tags) for n in e.indices}
    places = list(range(start, end))
    if start > 0:
        places.insert(0, -1)  # -1 stands for an ellipsis
    if end < len(tokens):
        places.append(-1)
    return [
        (" ".join(tokens[n] if n >= 0 else "…" for n in run), kind, is_right)
        for (_, kind, is_right), run in groupby(places, lambda n: marks.get(n, (-1, "", True)))
    ]
