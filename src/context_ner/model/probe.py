"""Measures how fast this machine runs an encoder. It needs only the encoder's config."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification

from context_ner.forecast import Speed
from context_ner.model.device import claim_device, pieces_per_pass
from context_ner.model.forward import Batch, compute_logits

SECONDS_PER_READING = 1.5


def measure_speed(encoder: str, length: int, batch_size: int) -> Speed:
    device = claim_device()
    config = AutoConfig.from_pretrained(encoder)
    model: Any = AutoModelForTokenClassification.from_config(config, dtype=torch.float32).to(device)
    length = min(length, config.max_position_embeddings - 2)
    shape = max(1, pieces_per_pass(model) // 2 // length), length
    ids = torch.randint(3, config.vocab_size, shape, device=device)
    # Training touches few rows of the word embedding.
    model.get_input_embeddings().requires_grad_(False)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def logits(ids: torch.Tensor) -> torch.Tensor:
        return compute_logits(model, Batch(ids, None, ids > 0, ids, ids))

    def train(ids: torch.Tensor) -> None:
        logits(ids).mean().backward()
        optimizer.step()
        optimizer.zero_grad()

    model.train()
    training = _pieces_per_second(train, ids[:batch_size])
    model.eval()
    return Speed(
        training=training,
        predicting=_pieces_per_second(torch.inference_mode()(logits), ids),
        megabytes=4 * model.num_parameters() / 1e6,
        cards=torch.cuda.device_count() if device.type == "cuda" else 0,
    )


def _pieces_per_second(step: Callable[[torch.Tensor], object], ids: torch.Tensor) -> float:
    wait = torch.get_device_module(ids.device).synchronize
    step(ids[:1])  # the first step allocates memory
    wait()
    started, pieces = time.perf_counter(), 0
    while time.perf_counter() - started < SECONDS_PER_READING:
        step(ids)
        pieces += ids.numel()
        wait()
    return pieces / (time.perf_counter() - started)


if __name__ == "__main__":
    print(json.dumps(asdict(measure_speed(*json.loads(sys.argv[1])))))
