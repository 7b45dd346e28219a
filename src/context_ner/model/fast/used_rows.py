"""Trains only the rows of the word embedding that the training set uses.

The other rows get no gradient, so all that AdamW does to them is weight decay, which can be
applied once at the end. They are most of a vocabulary, and often most of a model.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


class _UsedRows(nn.Module):
    row_of: Tensor

    def __init__(self, whole: nn.Embedding, used_ids: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(whole.weight.detach()[used_ids])
        # Every unused id maps to row 0. Only padding has such an id, and it adds no gradient.
        row_of = used_ids.new_zeros(whole.num_embeddings)
        row_of[used_ids] = torch.arange(len(used_ids), device=used_ids.device)
        self.register_buffer("row_of", row_of, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.row_of[ids], self.weight)


@contextmanager
def only_used_rows(model: Any, used_ids: Tensor, decay: float) -> Iterator[None]:
    """Replace the model's word embedding by its rows `used_ids`, for the length of the block.

    Afterwards the trained rows are put back, and all others are multiplied by `decay`. That is the
    factor that weight decay comes to over the whole training.
    """
    whole = model.get_input_embeddings()
    if type(whole) is not nn.Embedding:  # a subclass may do more than look rows up
        yield
        return
    used_ids = used_ids.to(whole.weight.device)
    used = _UsedRows(whole, used_ids)
    model.set_input_embeddings(used)
    yield
    with torch.no_grad():
        whole.weight *= decay
        whole.weight[used_ids] = used.weight
    model.set_input_embeddings(whole)
