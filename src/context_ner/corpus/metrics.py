"""Computes precision, recall and F1 from counts of mentions."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

METRICS = ["precision", "recall", "f1"]


def metric_of(
    metric: str, gold: ArrayLike, predicted: ArrayLike, correct: ArrayLike
) -> NDArray[np.float64]:
    """Return precision, recall or F1 in percent, or 0 where the denominator is 0."""
    bases = {"precision": predicted, "recall": gold, "f1": np.add(gold, predicted) / 2}
    base = np.asarray(bases[metric], dtype=float)
    shares = np.divide(np.asarray(correct), base, np.zeros_like(base), where=base > 0)
    return np.asarray(100 * shares)
