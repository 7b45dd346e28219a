"""The forward pass. BERT's family gets a leaner one than transformers', over the same modules."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from context_ner.model.device import uses_bfloat16
from context_ner.model.linear import apply_linear

BERT_FAMILY = {"bert", "roberta", "xlm-roberta", "camembert"}


@dataclass(frozen=True)
class Batch:
    """Padded inputs on the model's device."""

    ids: Tensor
    token_types: Tensor | None
    is_real: Tensor
    labels: Tensor
    read_at: Tensor  # padded with zeros


def has_lean_pass(model: Any) -> bool:
    return model.config.model_type in BERT_FAMILY and not model.config.is_decoder


def compute_logits(model: Any, batch: Batch, only_at: Tensor | None = None) -> Tensor:
    """At every position, or `only_at` some of each input."""
    inputs = {"input_ids": batch.ids}
    if batch.token_types is not None:
        inputs["token_type_ids"] = batch.token_types
    device = batch.ids.device
    with torch.autocast(device.type, torch.bfloat16) if uses_bfloat16(device) else nullcontext():
        if not has_lean_pass(model):
            stock = model(**inputs, attention_mask=batch.is_real.long())
            return _select(stock.logits, only_at).float()
        hidden = model.base_model.embeddings(**inputs)
        # transformers would wait for the GPU here, to learn whether it may leave the mask out.
        mask = batch.is_real[:, None, None, :]
        *lower, last = model.base_model.encoder.layer
        for layer in lower:
            hidden = _apply_layer(layer, hidden, hidden, mask)
        hidden = _apply_layer(last, _select(hidden, only_at), hidden, mask)
    # In full precision, because logits in bfloat16 would often tie.
    logits: Tensor = model.classifier(model.dropout(hidden.float()))
    return logits


def _select(values: Tensor, positions: Tensor | None) -> Tensor:
    return values if positions is None else values.take_along_dim(positions[..., None], dim=1)


def _apply_layer(layer: Any, wanted: Tensor, hidden: Tensor, mask: Tensor) -> Tensor:
    """The layer's output for the rows `wanted`, which attend to all of `hidden`."""
    attended = _attend(layer.attention.self, wanted, hidden, mask)
    wanted = _add_and_normalise(layer.attention.output, attended, wanted)
    widened = layer.intermediate.intermediate_act_fn(apply_linear(layer.intermediate.dense, wanted))
    return _add_and_normalise(layer.output, widened, wanted)


def _attend(attention: Any, wanted: Tensor, hidden: Tensor, mask: Tensor) -> Tensor:
    query, key, value = (
        apply_linear(layer, rows).unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for layer, rows in (
            (attention.query, wanted),
            (attention.key, hidden),
            (attention.value, hidden),
        )
    )
    dropout = attention.dropout.p if attention.training else 0.0
    if dropout and query.is_cpu:
        attended = _attend_with_dropout(query, key, value, mask, dropout)
    else:
        attended = scaled_dot_product_attention(query, key, value, mask, dropout)
    return attended.transpose(1, 2).flatten(2)


def _attend_with_dropout(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor, dropout: float
) -> Tensor:
    """torch has no fused kernel for this on a CPU. One input at a time stays in the cache."""
    query = query * query.shape[-1] ** -0.5
    biases = torch.where(mask, 0.0, -torch.inf)
    attended = []
    for queries, keys, values, bias in zip(query, key, value, biases, strict=True):
        weights = torch.baddbmm(bias, queries, keys.mT).softmax(-1)
        attended.append((weights * draw_kept(weights.shape, dropout)) @ values)
    return torch.stack(attended) / (1 - dropout)


def _add_and_normalise(block: Any, update: Tensor, residual: Tensor) -> Tensor:
    update, dropout = apply_linear(block.dense, update), block.dropout.p
    if not (block.training and update.is_cpu):
        return cast(Tensor, block.LayerNorm(block.dropout(update) + residual))
    kept = draw_kept(update.shape, dropout)
    return cast(Tensor, block.LayerNorm(residual.addcmul(update, kept, value=1 / (1 - dropout))))


def draw_kept(shape: torch.Size, dropout: float) -> Tensor:
    """A dropout mask that follows torch's seed. It takes 16 bits a value, which is far faster."""
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    bits = generator.random_raw(shape.numel() // 4 + 1).view(np.uint16)[: shape.numel()]
    kept = bits >= round(dropout * 2**16)
    return torch.from_numpy(kept.astype(np.float32)).view(shape)
