"""Scores predictions as seqeval's default mode does, and counts their mentions and errors.

In this module, k is the number of context sentences that a prediction was made with.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.metrics import METRICS, metric_of
from context_ner.evaluation.counting import TOTALS, count_mentions
from context_ner.prediction.decoding import PLAIN_DECODING, Tags, decode, opening_with_b
from context_ner.prediction.tagger import Prediction
from context_ner.retrieval.groups import cut_into_parts

FEW_DOCUMENTS = 5
PART_WORDS = 3000  # about a chapter
ENOUGH_PARTS, FEWEST_PART_WORDS = 30, 500


@dataclass(frozen=True)
class Decoded:
    """One document's predictions and decoded tags, at one k and with one decoding."""

    document: Document
    predictions: Sequence[Prediction]
    tags: Sequence[Tags]


Cells = dict[tuple[int, str], list[Decoded]]  # each key is a pair (k, name of a decoding)


def part_words_for(tested: Sequence[Document]) -> int | None:
    """Return the size in words of the parts into which the test documents are cut, or None.

    Confidence intervals come from resampling the test documents, which needs several documents. So
    if a study tests only a few documents and one of them is long, the documents are cut into parts,
    and the parts are resampled instead. None means that the documents stay whole.
    """
    is_long = any(cut_into_parts(document, PART_WORDS)[1:] for document in tested)
    if len(tested) >= FEW_DOCUMENTS or not is_long:
        return None
    words = len(tokens_of(*tested)) // ENOUGH_PARTS
    return min(PART_WORDS, max(FEWEST_PART_WORDS, round(words, -2)))


def decode_all(
    predictions: Sequence[Prediction],
    documents: Sequence[Document],
    decodings: Collection[str] = (PLAIN_DECODING.name,),
    is_ready_model: bool = False,
    reach: int | None = None,
) -> Cells:
    """Turn the predictions into tags, for each k and with each of the decodings."""
    by_name = {document.name: document for document in documents}
    by_k: dict[int, dict[str, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
    for prediction in predictions:
        by_k[prediction.k][prediction.document].append(prediction)

    def decoded(k: int, decoding: str) -> Iterator[Decoded]:
        for name, rows in by_k[k].items():
            text = [sentence.tokens for sentence in by_name[name].sentences]
            opened = opening_with_b(rows) if is_ready_model else rows
            yield Decoded(by_name[name], rows, decode(text, opened, decoding, reach))

    return {(k, name): list(decoded(k, name)) for k in sorted(by_k) for name in decodings}


def score(
    cells: Cells, seen: Container[tuple[str, ...]] = (), part_words: int | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a table of micro-averaged scores in percent, and a table of counts of mentions.

    Both tables have separate rows for each k and decoding.
    """
    scores, counts = [], []
    for (k, decoding), books in cells.items():
        counted = pd.concat(
            count_mentions(part, book.tags[start : start + len(part.sentences)], seen)
            for book in books
            for start, part in cut_into_parts(book.document, part_words)
        )
        counts.append(counted.assign(k=k, decoding=decoding))
        totals = counted[TOTALS].sum().tolist()
        metrics = [float(metric_of(name, *totals)) for name in METRICS]
        cut = [prediction.truncated for book in books for prediction in book.predictions]
        scores.append((k, decoding, *metrics, len(cut), cut.count(True)))
    columns = ["k", "decoding", *METRICS, "sentences", "truncated"]
    return pd.DataFrame(scores, columns=columns), pd.concat(counts)
