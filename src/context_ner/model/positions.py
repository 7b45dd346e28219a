"""Tells from an encoder's weights how many of its input positions were trained.

English cased BERT has 512 position embeddings, but those from 384 on still hold their random
starting values, and it tags the words there badly. This module does not need torch.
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
# We require this many untrained positions in a row, because a few can look untrained by chance.
FEWEST_UNTRAINED = 24
# We also require this many trained positions, because every pretrained encoder has 128 or more.
# A boundary before this position would be a false finding.
FEWEST_TRAINED = 90


def first_untrained_row(embeddings: NDArray[np.floating]) -> int | None:
    """Return the row of a table of position embeddings from which all rows are untrained.

    The result is None if the table is trained to its end, or shows no training at all.
    """
    lengths = np.linalg.norm(embeddings, axis=1, keepdims=True)
    directions = embeddings / lengths.clip(min=1e-12)
    cosines = (directions[:-1] * directions[1:]).sum(axis=1)
    if len(cosines) < FEWEST_TRAINED + FEWEST_UNTRAINED:
        return None
    # The running sum rises while neighbours are alike, so it peaks where the training ends.
    last_trained = int(np.cumsum(cosines - TRAINED_COSINE).argmax()) + 1
    rest = cosines[last_trained:]
    if last_trained < FEWEST_TRAINED or len(rest) < FEWEST_UNTRAINED:
        return None
    return last_trained + 1 if abs(rest.mean()) < UNTRAINED_COSINE else None


def first_untrained_row_in(folder: Path) -> int | None:
    """Return `first_untrained_row` for a model that the workflow saved in `folder`."""
    for file in folder.glob("*.safetensors"):
        with safe_open(file, framework="numpy") as weights:
            for name in weights.keys():  # noqa: SIM118 (it cannot be iterated)
                if name.endswith(POSITION_WEIGHTS):
                    return first_untrained_row(weights.get_tensor(name))
    return None
