"""Computes a model's logits with one of two implementations of the forward pass.

The "lean pass" is our own implementation, for the architectures in BERT_FAMILY. It uses the model's
own modules, but does less computation than the transformers library does.

The "stock pass" is the implementation in transformers. It is used for all other architectures.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from context_ner.model.device import uses_bfloat16
from context_ner.model.fast.linear import apply_linear

BERT_FAMILY = {"bert", "roberta", "xlm-roberta", "camembert"}
OVERFLOW_IN_BFLOAT16 = {"deberta"}
# Setting this environment variable to 1 turns the lean pass off. Use it to check whether the lean
# pass is the cause of a problem.
STOCK_PASS_VARIABLE = "CONTEXT_NER_STOCK_PASS"

Linear = Callable[..., Tensor]  # a function with the signature of `apply_linear`

_TORCHS_GENERATOR = threading.Lock()


@dataclass(frozen=True)
class Batch:
    """Padded inputs on the model's device."""

    ids: Tensor
    token_types: Tensor | None
    is_real: Tensor  # false at padding
    labels: Tensor
    read_at: Tensor  # the positions whose logits give the words' tags, padded with zeros


def has_lean_pass(model: Any) -> bool:
    is_off = os.environ.get(STOCK_PASS_VARIABLE, "0") not in ("", "0")
    return model.config.model_type in BERT_FAMILY and not model.config.is_decoder and not is_off


def _has_hooks(model: nn.Module) -> bool:
    """Tell whether any module of the model has a forward hook, which the lean pass might skip."""
    return any(module._forward_hooks or module._forward_pre_hooks for module in model.modules())


def rounds_on_a_gpu(model: Any, device: torch.device) -> bool:
    """Tell whether `device` is a GPU on which this model runs in bfloat16."""
    return uses_bfloat16(device) and model.config.model_type not in OVERFLOW_IN_BFLOAT16


def compute_logits(
    model: Any,
    batch: Batch,
    only_at: Tensor | None = None,
    seed: int = 0,
    linear: Linear = apply_linear,
) -> Tensor:
    """Return the logits at every position of each input, or only at the positions `only_at`.

    `seed` is the random seed for dropout.
    """
    inputs = {"input_ids": batch.ids}
    if batch.token_types is not None:
        inputs["token_type_ids"] = batch.token_types
    device = batch.ids.device
    rounds = rounds_on_a_gpu(model, device)
    with torch.autocast(device.type, torch.bfloat16) if rounds else nullcontext():
        with _seeded(seed) if model.training else nullcontext():
            if not has_lean_pass(model) or _has_hooks(model):
                head = model.classifier
                with head.register_forward_hook(_in_float32) if rounds else nullcontext():
                    stock = model(**inputs, attention_mask=batch.is_real.long())
                return _select(stock.logits, only_at).float()
            hidden = model.base_model.embeddings(**inputs)
        # Unlike transformers, we pass the attention mask even if no input is padded. Checking for
        # padding would make the CPU wait for the GPU.
        mask = batch.is_real[:, None, None, :]
        has_gelu = model.config.hidden_act == "gelu"
        lean = _LeanPass(mask, linear, np.random.SFC64(seed), has_gelu)
        *lower, last = model.base_model.encoder.layer
        for layer in lower:
            hidden = lean.apply_layer(layer, hidden, hidden)
        hidden = lean.apply_layer(last, _select(hidden, only_at), hidden)
    # The classification head runs in float32. In bfloat16, two labels would often get exactly the
    # same logit.
    logits: Tensor = model.classifier(lean.drop(model.dropout, hidden.float()))
    return logits


def _in_float32(head: nn.Module, inputs: tuple[Tensor, ...], _rounded: Tensor) -> Tensor:
    """Recompute the classification head's output in float32, as a forward hook on that head."""
    with torch.autocast(inputs[0].device.type, enabled=False):
        return cast(Tensor, head.forward(inputs[0].float()))


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed torch's random generator, and hold a lock on it until the `with` block ends.

    The lock is needed because all threads share that generator.
    """
    with _TORCHS_GENERATOR:
        torch.manual_seed(seed)
        yield


def _select(values: Tensor, positions: Tensor | None) -> Tensor:
    return values if positions is None else values.take_along_dim(positions[..., None], dim=1)


@dataclass(frozen=True)
class _LeanPass:
    """Applies a model's transformer layers to one batch, as part of the lean pass."""

    mask: Tensor
    linear: Linear
    generator: np.random.BitGenerator  # draws the dropout masks on a CPU
    # Whether the model's activation function is GELU, which can be computed in the same call as the
    # linear layer before it.
    has_gelu: bool

    def apply_layer(self, layer: Any, wanted: Tensor, hidden: Tensor) -> Tensor:
        """Apply one transformer layer, and return its output for the positions in `wanted`.

        `hidden` holds the layer's input at all positions, and supplies attention's keys and values.
        `wanted` holds the layer's input at the positions whose output is needed, and supplies the
        queries.
        """
        attended = self._attend(layer.attention.self, wanted, hidden)
        wanted = self._add_and_normalise(layer.attention.output, attended, wanted)
        activated = self.linear(layer.intermediate.dense, wanted, then_gelu=self.has_gelu)
        if not self.has_gelu:
            activated = layer.intermediate.intermediate_act_fn(activated)
        return self._add_and_normalise(layer.output, activated, wanted)

    def drop(self, dropout: nn.Dropout, values: Tensor) -> Tensor:
        if not (dropout.training and values.is_cpu):
            return dropout.forward(values)
        return values * draw_kept(values.shape, dropout.p, self.generator) / (1 - dropout.p)

    def _attend(self, attention: Any, wanted: Tensor, hidden: Tensor) -> Tensor:
        heads = attention.num_attention_heads
        query, key, value = (
            self.linear(layer, rows).unflatten(-1, (heads, -1)).transpose(1, 2)
            for layer, rows in (
                (attention.query, wanted),
                (attention.key, hidden),
                (attention.value, hidden),
            )
        )
        # On a CPU, attention is no quicker in bfloat16 than in float32.
        if query.is_cpu and not torch.is_autocast_enabled("cpu"):
            query, key, value = query.float(), key.float(), value.float()
        dropout = attention.dropout.p if attention.training else 0.0
        if dropout and query.is_cpu:
            attended = self._attend_with_dropout(query, key, value, dropout)
        else:
            attended = scaled_dot_product_attention(query, key, value, self.mask, dropout)
        return attended.transpose(1, 2).flatten(2)

    def _attend_with_dropout(
        self, query: Tensor, key: Tensor, value: Tensor, dropout: float
    ) -> Tensor:
        """Compute attention with dropout on a CPU, where torch has no fused kernel for it.

        The inputs of the batch are processed one at a time, so that the intermediate tensors fit in
        the CPU's cache.
        """
        query = query * query.shape[-1] ** -0.5
        biases = torch.where(self.mask, 0.0, -torch.inf)
        attended = []
        for queries, keys, values, bias in zip(query, key, value, biases, strict=True):
            weights = torch.baddbmm(bias, queries, keys.mT).softmax(-1)
            attended.append((weights * draw_kept(weights.shape, dropout, self.generator)) @ values)
        return torch.stack(attended) / (1 - dropout)

    def _add_and_normalise(self, block: Any, update: Tensor, residual: Tensor) -> Tensor:
        update = self.linear(block.dense, update)
        dropout = block.dropout.p
        if not (block.training and update.is_cpu):
            return cast(Tensor, block.LayerNorm(block.dropout(update) + residual))
        kept = draw_kept(update.shape, dropout, self.generator)
        summed = residual.addcmul(update, kept, value=1 / (1 - dropout))
        return cast(Tensor, block.LayerNorm(summed))


def draw_kept(shape: torch.Size, dropout: float, generator: np.random.BitGenerator) -> Tensor:
    """Return a dropout mask, which is 1 for each value that is kept and 0 for the others.

    This function draws only 16 random bits for each value, which makes it far faster than torch's
    dropout.
    """
    bits = generator.random_raw(shape.numel() // 4 + 1).view(np.uint16)[: shape.numel()]
    kept = bits >= round(dropout * 2**16)
    return torch.from_numpy(kept.astype(np.float32)).view(shape)
