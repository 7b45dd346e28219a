from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    """How a model is trained."""

    epochs: int
    batch_size: int
    learning_rate: float
    schedule: Literal["constant", "linear"]
    shuffle: bool
    nameless_share: float = 1.0
    loss_on_context: bool = True
    packed: bool = False
