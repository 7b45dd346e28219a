"""Scores predictions with seqeval, and counts and lists what is behind the scores."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

from context_ner.corpus.documents import Document
from context_ner.corpus.metrics import METRICS, metric_of
from context_ner.evaluation.counting import count_mentions
from context_ner.prediction.decoding import Tags, decode
from context_ner.prediction.tagger import Prediction


@dataclass(frozen=True)
class Decoded:
    """One document at one k, with one decoding."""

    document: Document
    predictions: Sequence[Prediction]
    tags: Sequence[Tags]


Cells = dict[tuple[int, str], list[Decoded]]  # by k and decoding


def decode_all(
    predictions: Sequence[Prediction],
    documents: Sequence[Document],
    decodings: Sequence[str] = ("plain",),
) -> Cells:
    by_name = {document.name: document for document in documents}
    by_k: dict[int, dict[str, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
    for prediction in predictions:
        by_k[prediction.k][prediction.document].append(prediction)

    def decoded(k: int, decoding: str) -> Iterator[Decoded]:
        for name, rows in by_k[k].items():
            text = [sentence.tokens for sentence in by_name[name].sentences]
            yield Decoded(by_name[name], rows, decode(text, rows, decoding))

    return {(k, name): list(decoded(k, name)) for k in sorted(by_k) for name in decodings}


def score(cells: Cells, seen: Container[tuple[str, ...]] = ()) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each k and decoding: the micro-averaged scores in percent, and the counts behind them."""
    scores, counts = [], []
    for (k, decoding), books in cells.items():
        counted = pd.concat(count_mentions(book.document, book.tags, seen) for book in books)
        counts.append(counted.assign(k=k, decoding=decoding))
        metrics = _by_seqeval(books)
        _check_agreement(metrics, counted)
        cut = [prediction.truncated for book in books for prediction in book.predictions]
        scores.append((k, decoding, *metrics, len(cut), sum(cut)))
    columns = ["k", "decoding", *METRICS, "sentences", "truncated"]
    return pd.DataFrame(scores, columns=columns), pd.concat(counts)


def _by_seqeval(books: Sequence[Decoded]) -> list[float]:
    gold = [list(sentence.tags) for book in books for sentence in book.document.sentences]
    predicted = [list(tags) for book in books for tags in book.tags]
    *metrics, _ = precision_recall_fscore_support(gold, predicted, average="micro", zero_division=0)
    return [100 * float(metric) for metric in metrics]


def _check_agreement(metrics: Sequence[float], counts: pd.DataFrame) -> None:
    """Intervals come from the counts, so those must give seqeval's scores."""
    totals = counts["gold"].sum(), counts["predicted"].sum(), counts["correct"].sum()
    for name, theirs in zip(METRICS, metrics, strict=True):
        if not math.isclose(ours := float(metric_of(name, *totals)), theirs):
            raise AssertionError(f"the counts give {name} {ours}, but seqeval gives {theirs}")
