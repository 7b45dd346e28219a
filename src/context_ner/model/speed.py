from dataclasses import dataclass


@dataclass(frozen=True)
class Speed:
    """One job's, in wordpieces a second."""

    training: float
    predicting: float
    megabytes: float  # of a saved model
    cards: int
