"""Infers from an encoder's weights how many of its position embeddings were trained.

For example, English cased BERT has 512 position embeddings, but only the first 384 were trained.
The others still hold their random initial values, so the model tags words at those positions badly.

This module does not import torch.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

MAX_WORDPIECES = 512
POSITION_WEIGHTS = ".position_embeddings.weight"
# The cosine similarity of two neighbouring position embeddings is 0.5 or more if they were trained,
# and about 0 if they were not. These two thresholds lie between those values.
TRAINED_COSINE, UNTRAINED_COSINE = 0.25, 0.1
# We treat the last positions as untrained only if there are at least this many of them, because a
# few positions can look untrained by chance.
FEWEST_UNTRAINED = 24
# At least this many trained positions must come before the untrained ones. Every pretrained encoder
# has 128 or more trained positions, so a lower count would be a mistake of our test.
FEWEST_TRAINED = 90


def first_untrained_row(embeddings: NDArray[np.floating]) -> int | None:
    """Return the index at which the untrained rows of a position embedding matrix begin.

    All rows from that index to the end are untrained. The result is None if the matrix is trained
    up to its last row, or shows no sign of training at all.
    """
    lengths = np.linalg.norm(embeddings, axis=1, keepdims=True)
    directions = embeddings / lengths.clip(min=1e-12)
    cosines = (directions[:-1] * directions[1:]).sum(axis=1)
    if len(cosines) < FEWEST_TRAINED + FEWEST_UNTRAINED:
        return None
    # The cumulative sum rises as long as neighbouring rows are similar, and falls afterwards. Its
    # maximum therefore marks the last trained row.
    last_trained = int(np.cumsum(cosines - TRAINED_COSINE).argmax()) + 1
    rest = cosines[last_trained:]
    if last_trained < FEWEST_TRAINED or len(rest) < FEWEST_UNTRAINED:
        return None
    return last_trained + 1 if abs(rest.mean()) < UNTRAINED_COSINE else None


def first_untrained_row_in(folder: Path) -> int | None:
    """Return `first_untrained_row` for a model that the workflow saved in `folder`."""
    for file in folder.glob("*.safetensors"):
        with safe_open(file, framework="numpy") as weights:
            for name in weights.keys():  # noqa: SIM118 (`weights` itself is not iterable)
                if name.endswith(POSITION_WEIGHTS):
                    return first_untrained_row(weights.get_tensor(name))
    return None
