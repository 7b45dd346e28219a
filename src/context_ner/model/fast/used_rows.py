"""Speeds up training by updating only the word embeddings that the training set uses.

The embedding matrix has a row for each wordpiece of the vocabulary. A row that no input uses gets
no gradient, so AdamW changes it only by weight decay. That decay can be applied once, at the end of
training. This saves much work, because the unused rows make up most of the matrix, and often most
of the model's parameters.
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
        # Every id outside `used_ids` maps to row 0. The only such id in a batch is the padding id,
        # and padding contributes no gradient.
        row_of = used_ids.new_zeros(whole.num_embeddings)
        row_of[used_ids] = torch.arange(len(used_ids), device=used_ids.device)
        self.register_buffer("row_of", row_of, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.row_of[ids], self.weight)


@contextmanager
def only_used_rows(model: Any, used_ids: Tensor, decay: float) -> Iterator[None]:
    """Shrink the model's embedding matrix to the rows `used_ids` until the `with` block ends.

    Afterwards the model gets its full matrix back, with the trained rows copied into it. All other
    rows are multiplied by `decay`, which is the combined effect of weight decay over all the
    training steps.
    """
    whole = model.get_input_embeddings()
    # A subclass of nn.Embedding may do more than look up rows, so it cannot safely be replaced.
    if type(whole) is not nn.Embedding:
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
