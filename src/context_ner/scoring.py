from collections import defaultdict
from collections.abc import Container, Sequence

import pandas as pd
from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

from context_ner.counting import count_mentions
from context_ner.decoding import decode
from context_ner.documents import Document
from context_ner.predictions import Prediction


def score(
    predictions: Sequence[Prediction],
    documents: Sequence[Document],
    decodings: Sequence[str] = ("plain",),
    seen: Container[tuple[str, ...]] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each k and decoding: seqeval's default mode in percent, and the counts behind it."""
    by_name = {document.name: document for document in documents}
    by_k: dict[int, dict[str, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
    for prediction in predictions:
        by_k[prediction.k][prediction.document].append(prediction)
    scores, counts = [], []
    for k, by_document in sorted(by_k.items()):
        gold = [list(s.tags) for name in by_document for s in by_name[name].sentences]
        truncated = sum(p.truncated for rows in by_document.values() for p in rows)
        for decoding in decodings:
            predicted: list[list[str]] = []
            for name, rows in by_document.items():
                tags = decode([s.tokens for s in by_name[name].sentences], rows, decoding)
                predicted += map(list, tags)
                counted = count_mentions(by_name[name], tags, seen)
                counts.append(counted.assign(k=k, decoding=decoding))
            *shares, _ = precision_recall_fscore_support(
                gold, predicted, average="micro", zero_division=0
            )
            scores.append((k, decoding, *(100 * share for share in shares), len(gold), truncated))
    columns = ["k", "decoding", "precision", "recall", "f1", "sentences", "truncated"]
    return pd.DataFrame(scores, columns=columns), pd.concat(counts)
