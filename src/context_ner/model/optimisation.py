"""The training loop."""

import logging
import math
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from context_ner.encoding import ID, LABEL, NO_LABEL, Input
from context_ner.errors import UserError
from context_ner.model.checkpoints import Checkpoint
from context_ner.model.device import pieces_per_pass
from context_ner.model.encoder import Encoder
from context_ner.model.forward import compute_logits
from context_ner.model.used_rows import only_used_rows
from context_ner.progress import Progress
from context_ner.recipe import Recipe
from context_ner.seeds import derive_seed

log = logging.getLogger(__name__)

WARMUP_SHARE = 0.1
WEIGHT_DECAY = 0.01
STEPS_BETWEEN_READINGS = 50  # reading a loss makes the processor wait for the GPU


def fit(
    encoder: Encoder,
    batches: Sequence[Sequence[Input]],
    recipe: Recipe,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> list[float]:
    """Trains the encoder in place, and returns the loss of each step."""
    rates = [learning_rate_at(step, len(batches), recipe) for step in range(len(batches))]
    used_ids = np.unique(np.concatenate([item.rows[:, ID] for batch in batches for item in batch]))
    decay = math.prod(1 - rate * WEIGHT_DECAY for rate in rates)
    with only_used_rows(encoder.model.train(), torch.from_numpy(used_ids), decay):
        losses = _take_steps(encoder, batches, rates, seed, checkpoint)
    if not all(weights.isfinite().all() for weights in encoder.model.eval().parameters()):
        raise UserError("The weights overflowed in the last step. Lower training.learning_rate.")
    log.info(f"trained{_describe(losses)}")
    return losses


def learning_rate_at(step: int, steps: int, recipe: Recipe) -> float:
    if recipe.schedule == "constant":
        return recipe.learning_rate
    warmup = math.ceil(WARMUP_SHARE * steps)
    return recipe.learning_rate * min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))


def _take_steps(
    encoder: Encoder,
    batches: Sequence[Sequence[Input]],
    rates: Sequence[float],
    seed: int,
    checkpoint: Checkpoint | None,
) -> list[float]:
    model = encoder.model
    optimizer = make_optimizer(encoder)
    losses = checkpoint.restore(model, optimizer) if checkpoint else []
    sizes = [sum(len(item.rows) for item in batch) for batch in batches]
    progress = Progress("training", sum(sizes[len(losses) :]))
    unread = []
    for step in range(len(losses), len(batches)):
        # With a seed for each step, a resumed training needs no generator's state.
        torch.manual_seed(derive_seed(seed, "step", step))
        optimizer.param_groups[0]["lr"] = rates[step]
        unread.append(backpropagate(encoder, batches[step]))
        optimizer.step()
        optimizer.zero_grad()
        saves = checkpoint is not None and checkpoint.is_due()
        if saves or step % STEPS_BETWEEN_READINGS == 0 or step == len(batches) - 1:
            _read_losses(unread, losses)
        if checkpoint and saves:
            checkpoint.save(model, optimizer, losses)
        progress.advance(sizes[step], lambda: _describe(_read_losses(unread, losses)))
    return losses


def make_optimizer(encoder: Encoder) -> torch.optim.Optimizer:
    return torch.optim.AdamW(encoder.model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)


def backpropagate(encoder: Encoder, inputs: Sequence[Input]) -> torch.Tensor:
    """Returns the batch's mean loss, still on the device. A large batch takes several passes."""
    labelled = sum(int((item.rows[:, LABEL] != NO_LABEL).sum()) for item in inputs)
    pieces = sum(len(item.rows) for item in inputs)
    passes = min(len(inputs), math.ceil(pieces / pieces_per_pass(encoder.model)))
    total = torch.zeros((), device=encoder.model.device)
    for indices in np.array_split(range(len(inputs)), passes):
        batch = encoder.collate([inputs[index] for index in indices])
        logits = compute_logits(encoder.model, batch).flatten(0, 1)
        loss = cross_entropy(logits, batch.labels.flatten(), reduction="sum") / labelled
        loss.backward()
        total += loss.detach()
    return total


def _read_losses(unread: list[torch.Tensor], losses: list[float]) -> list[float]:
    for loss in torch.stack(unread).tolist() if unread else ():
        losses.append(loss)
        if not math.isfinite(loss):
            raise UserError(
                f"The loss became {loss} at step {len(losses)}. Lower training.learning_rate."
            )
    unread.clear()
    return losses


def _describe(losses: Sequence[float]) -> str:
    recent = losses[-20:]
    return f"; loss {sum(recent) / len(recent):.4f} at step {len(losses)}"
