from collections.abc import Sequence

import pandas as pd
from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

from context_ner.documents import Document
from context_ner.predictions import Prediction


def score(predictions: Sequence[Prediction], documents: Sequence[Document]) -> pd.DataFrame:
    """A row for each k: seqeval's default mode, micro-averaged, in percent."""
    sentences = {document.name: document.sentences for document in documents}
    rows = []
    for k in sorted({prediction.k for prediction in predictions}):
        at_k = [prediction for prediction in predictions if prediction.k == k]
        precision, recall, f1, _ = precision_recall_fscore_support(
            [list(sentences[p.document][p.sentence].tags) for p in at_k],
            [list(p.tags) for p in at_k],
            average="micro",
            zero_division=0,
        )
        rows.append(
            {
                "k": k,
                "precision": 100 * precision,
                "recall": 100 * recall,
                "f1": 100 * f1,
                "sentences": len(at_k),
                "truncated": sum(prediction.truncated for prediction in at_k),
            }
        )
    return pd.DataFrame(rows)
