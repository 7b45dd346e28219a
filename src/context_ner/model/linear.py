"""A linear layer that is quicker than torch's on a CPU.

In training, its weight gradient is always written to the same memory: torch allocates each anew at
each pass, and the page faults cost a tenth of a step or more.
"""

from typing import Any, cast
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from context_ner.model.device import cpu_product_type

_GRADIENTS: WeakKeyDictionary[nn.Linear, Tensor] = WeakKeyDictionary()
_ROUNDED_WEIGHTS: WeakKeyDictionary[nn.Linear, Tensor] = WeakKeyDictionary()


def apply_linear(layer: nn.Linear, rows: Tensor) -> Tensor:
    if not rows.is_cpu or torch.is_autocast_enabled("cpu"):
        return layer.forward(rows)
    if layer.weight.dtype == torch.bfloat16:
        return layer.forward(rows.bfloat16()).float()
    if rows.requires_grad:
        linear = _Linear if cpu_product_type() == torch.float32 else _RoundedLinear
        return cast(Tensor, linear.apply(rows, layer.bias, layer))  # type: ignore[no-untyped-call]
    if cpu_product_type() == torch.bfloat16:
        # Still float32. torch's default library leaves AVX-512 unused on AMD's processors, which
        # all have bfloat16 with it. On Intel's older ones, which do not, oneDNN is the slower.
        return layer.forward(rows.to_mkldnn()).to_dense()
    return layer.forward(rows)


def round_for_speed(module: nn.Module) -> None:
    """For prediction through `apply_linear`, on a CPU whose bfloat16 products are the quicker."""
    for layer in module.modules():
        if isinstance(layer, nn.Linear) and layer.weight.is_cpu:
            layer.to(cpu_product_type())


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
        is_first_pass = weight.grad is None
        total = _kept(_GRADIENTS, layer, torch.float32) if is_first_pass else weight.grad
        weight.grad = total.addmm_(flat.T, rows.flatten(0, -2), beta=0 if is_first_pass else 1)
        return gradient @ weight, flat.sum(0), None


class _RoundedLinear(torch.autograd.Function):
    """Only the three matrix products are in bfloat16."""

    @staticmethod
    def forward(context: Any, rows: Tensor, bias: Tensor, layer: nn.Linear) -> Tensor:
        rows = rows.bfloat16()
        weight = _kept(_ROUNDED_WEIGHTS, layer, torch.bfloat16).copy_(layer.weight)
        context.save_for_backward(rows)
        context.layer = layer
        return nn.functional.linear(rows, weight) + bias

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        [rows], layer = context.saved_tensors, context.layer
        weight, rounded = layer.weight, gradient.bfloat16()
        product = rounded.flatten(0, -2).T @ rows.flatten(0, -2)
        if weight.grad is None:
            weight.grad = _kept(_GRADIENTS, layer, torch.float32).copy_(product)
        else:
            weight.grad.add_(product)
        return (rounded @ _ROUNDED_WEIGHTS[layer]).float(), gradient.flatten(0, -2).sum(0), None


def _kept(
    store: WeakKeyDictionary[nn.Linear, Tensor], layer: nn.Linear, dtype: torch.dtype
) -> Tensor:
    if layer not in store:
        store[layer] = torch.empty_like(layer.weight, dtype=dtype)
    return store[layer]
