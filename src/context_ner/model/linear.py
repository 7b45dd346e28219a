"""A linear layer whose weight gradient, on a CPU, is always written to the same memory.

torch allocates each gradient anew at each pass, and the page faults cost a tenth of a step or more.
"""

from typing import Any, cast
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

_GRADIENTS: WeakKeyDictionary[nn.Linear, Tensor] = WeakKeyDictionary()


def apply_linear(layer: nn.Linear, rows: Tensor) -> Tensor:
    if rows.is_cpu and rows.requires_grad and not torch.is_autocast_enabled("cpu"):
        return cast(Tensor, _Linear.apply(rows, layer.bias, layer))  # type: ignore[no-untyped-call]
    return layer.forward(rows)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, bias: Tensor, layer: nn.Linear) -> Tensor:
        context.save_for_backward(rows)
        context.layer = layer
        return nn.functional.linear(rows, layer.weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        [rows], layer = context.saved_tensors, context.layer
        weight, flat = layer.weight, gradient.flatten(0, -2)
        if layer not in _GRADIENTS:
            _GRADIENTS[layer] = torch.empty_like(weight)
        is_first_pass = weight.grad is None
        total = _GRADIENTS[layer] if is_first_pass else weight.grad
        weight.grad = total.addmm_(flat.T, rows.flatten(0, -2), beta=0 if is_first_pass else 1)
        return gradient @ weight, flat.sum(0), None
