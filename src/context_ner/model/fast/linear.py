"""Applies linear layers on a CPU more quickly than torch does, in prediction and in training.

In this module, to "round" a layer means to make a bfloat16 copy of its weights. oneDNN is a library
of CPU kernels that comes with torch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.autograd.graph import GradientEdge, get_gradient_edge
from torch.nn.functional import gelu
from torch.utils.weak import WeakTensorKeyDictionary

from context_ner.cores import map_on_cores
from context_ner.model.device import cpu_product_type

# These two dictionaries hold buffers that every training step reuses. Allocating new memory at each
# step would cause page faults, which would cost a tenth of the step's time or more.
_GRADIENTS = WeakTensorKeyDictionary()
_ROUNDED_WEIGHTS: WeakKeyDictionary[nn.Linear, Tensor] = WeakKeyDictionary()
# This dictionary holds the bfloat16 copies of each layer's weight and bias that prediction uses.
# The model keeps its float32 weights, so that it can still be saved at full precision.
_ROUNDED_LAYERS: WeakKeyDictionary[nn.Linear, tuple[Tensor, Tensor]] = WeakKeyDictionary()


def apply_linear(layer: nn.Linear, rows: Tensor, then_gelu: bool = False) -> Tensor:
    """Apply a linear layer during prediction, followed by GELU if `then_gelu` is true.

    The output is in bfloat16 if `round_for_speed` has made a bfloat16 copy of the layer.
    """
    # We use oneDNN only if the CPU supports bfloat16. Recent AMD processors support it, and on them
    # oneDNN is faster than torch's default library. Older Intel processors lack bfloat16, and on
    # them oneDNN is slower than the default library.
    rounded = _ROUNDED_LAYERS.get(layer)
    if _is_plain_cpu(rows) and not rows.requires_grad and _prefers_onednn():
        weight, bias = rounded or (layer.weight.detach(), layer.bias.detach())
        activation, variant = ("gelu", "none") if then_gelu else ("none", "")
        product = torch.ops.mkldnn._linear_pointwise(
            rows.to(bias.dtype), weight, bias, activation, [], variant
        )
        return cast(Tensor, product)
    return gelu(layer.forward(rows)) if then_gelu else layer.forward(rows)


def round_for_speed(module: nn.Module) -> None:
    """Keep bfloat16 copies of the layers for `apply_linear`, if the CPU supports bfloat16."""
    for layer in _linear_layers(module):
        if layer.weight.is_cpu and _prefers_onednn():
            weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().bfloat16())
            _ROUNDED_LAYERS[layer] = weight, layer.bias.detach().bfloat16()


def _prefers_onednn() -> bool:
    return cpu_product_type() == torch.bfloat16


def refresh_rounded_weights(module: nn.Module, cores: int) -> None:
    """Update the bfloat16 copies of the weights that `Tape` uses.

    Call this function at each training step. It does nothing if the CPU does not support bfloat16.
    """

    def refresh(layer: nn.Linear) -> None:
        if layer not in _ROUNDED_WEIGHTS:
            _ROUNDED_WEIGHTS[layer] = torch.empty_like(layer.weight, dtype=torch.bfloat16)
        _ROUNDED_WEIGHTS[layer].copy_(layer.weight.detach())

    if cpu_product_type() == torch.bfloat16:
        map_on_cores(refresh, _linear_layers(module), cores)


@dataclass(frozen=True)
class Factors:
    """Two matrices that give the gradient of a linear layer's weight, as `of_output.T @ rows`."""

    of_output: Tensor  # the gradient of the layer's output
    rows: Tensor  # the layer's input


Gradients = dict[Tensor, Tensor | Factors]  # maps each parameter of a model to its gradient


class Tape:
    """Records one forward pass of training on a CPU, and then computes that pass's gradients.

    A `Tape` changes nothing in the model, so several passes can run in parallel, each with its own
    `Tape`.
    """

    def __init__(self) -> None:
        self.products: list[tuple[Tensor, Tensor, GradientEdge]] = []

    def apply_linear(self, layer: nn.Linear, rows: Tensor, then_gelu: bool = False) -> Tensor:
        output = self._product(layer, rows)
        return gelu(output) if then_gelu else output

    def _product(self, layer: nn.Linear, rows: Tensor) -> Tensor:
        if not _is_plain_cpu(rows):
            return layer.forward(rows)
        weight = _ROUNDED_WEIGHTS.get(layer, layer.weight).detach()
        rows = rows.to(weight.dtype)
        product = nn.functional.linear(rows, weight)
        if layer.weight.requires_grad:
            product.requires_grad_()
            edge = get_gradient_edge(product)
            self.products.append((layer.weight, rows.detach(), edge))
        return product + layer.bias

    def gradients(self, loss: Tensor, model: nn.Module) -> Gradients:
        """Return each parameter's gradient.

        For the weight of a linear layer, the gradient is returned as `Factors`. `add_gradients`
        later adds the product of those two matrices directly to the weight's accumulated gradient.
        That saves the memory of storing the product separately.
        """
        parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
        edges = [edge for _, _, edge in self.products]
        found = iter(torch.autograd.grad(loss, [*parameters, *edges], allow_unused=True))  # type: ignore[arg-type]
        # `found` yields the gradients of the parameters first. It then yields one gradient for each
        # entry of `edges`, which is the gradient of a linear layer's output.
        gradients: Gradients = {}
        for parameter in parameters:
            gradient = next(found)
            if gradient is not None:
                gradients[parameter] = gradient
        for (weight, rows, _), of_output in zip(self.products, found, strict=True):
            gradients[weight] = Factors(of_output.flatten(0, -2), rows.flatten(0, -2))
        return gradients


def add_gradients(passes: Sequence[Gradients], cores: int) -> None:
    """Add the gradients of several passes to each parameter's `grad`, in the passes' order."""

    def add(parameter: Tensor) -> None:
        if parameter not in _GRADIENTS:
            _GRADIENTS[parameter] = torch.empty_like(parameter)
        for part in (gradients[parameter] for gradients in passes):
            is_first = parameter.grad is None
            total = _GRADIENTS[parameter] if parameter.grad is None else parameter.grad
            if isinstance(part, Factors) and part.rows.dtype == total.dtype:
                total.addmm_(part.of_output.T, part.rows, beta=0 if is_first else 1)
            else:
                whole = part.of_output.T @ part.rows if isinstance(part, Factors) else part
                if is_first:
                    total.copy_(whole)
                else:
                    total.add_(whole)
            parameter.grad = total

    map_on_cores(add, passes[0], cores)


def _linear_layers(module: nn.Module) -> list[nn.Linear]:
    return [layer for layer in module.modules() if isinstance(layer, nn.Linear)]


def _is_plain_cpu(rows: Tensor) -> bool:
    return rows.is_cpu and not torch.is_autocast_enabled("cpu")
