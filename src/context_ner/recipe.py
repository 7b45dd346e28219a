from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    """How the optimiser runs."""

    epochs: int
    batch_size: int
    learning_rate: float
    schedule: Literal["constant", "linear"]
    shuffle: bool
