from collections import defaultdict
from collections.abc import Container, Sequence

import pandas as pd

from context_ner.counting import TOTALS, count_mentions
from context_ner.decoding import decode
from context_ner.documents import Document
from context_ner.predictions import Prediction


def score(
    predictions: Sequence[Prediction],
    documents: Sequence[Document],
    decodings: Sequence[str] = ("plain",),
    seen: Container[tuple[str, ...]] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each k and decoding: the micro-averaged scores in percent, and the counts behind it."""
    by_name = {document.name: document for document in documents}
    by_k: dict[int, dict[str, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
    for prediction in predictions:
        by_k[prediction.k][prediction.document].append(prediction)
    scores, counts = [], []
    for k, by_document in sorted(by_k.items()):
        sentences = sum(len(rows) for rows in by_document.values())
        truncated = sum(p.truncated for rows in by_document.values() for p in rows)
        for decoding in decodings:
            by_book = []
            for name, rows in by_document.items():
                tags = decode([s.tokens for s in by_name[name].sentences], rows, decoding)
                by_book.append(count_mentions(by_name[name], tags, seen))
            counted = pd.concat(by_book).assign(k=k, decoding=decoding)
            counts.append(counted)
            scores.append((k, decoding, *_metrics(*counted[TOTALS].sum()), sentences, truncated))
    columns = ["k", "decoding", "precision", "recall", "f1", "sentences", "truncated"]
    return pd.DataFrame(scores, columns=columns), pd.concat(counts)


def _metrics(gold: int, predicted: int, correct: int) -> list[float]:
    return [100 * correct / of if of else 0.0 for of in (predicted, gold, (gold + predicted) / 2)]
