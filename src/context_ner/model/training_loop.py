"""Runs the optimiser over a list of batches, with checkpoints and optional validation."""

import logging
import math
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from context_ner.cores import map_on_cores
from context_ner.errors import UserError
from context_ner.model.checkpoints import Checkpoint
from context_ner.model.device import pieces_per_pass
from context_ner.model.fast.forward import compute_logits, has_lean_pass
from context_ner.model.fast.linear import Gradients, Tape, add_gradients, refresh_rounded_weights
from context_ner.model.fast.used_rows import only_used_rows
from context_ner.model.network import Network
from context_ner.model.recipe import Recipe
from context_ner.model.validation import Validation
from context_ner.prediction.inputs import ID, LABEL, NO_LABEL, Input
from context_ner.progress import Progress
from context_ner.seeds import derive_seed

log = logging.getLogger(__name__)

WARMUP_SHARE = 0.1
WEIGHT_DECAY = 0.01
# The losses are normally copied from the GPU to the CPU only once in this many steps, because each
# copy makes the CPU wait for the GPU.
STEPS_BETWEEN_READINGS = 50


def fit(
    network: Network,
    batches: Sequence[Sequence[Input]],
    recipe: Recipe,
    seed: int,
    checkpoint: Checkpoint | None = None,
    validation: Validation | None = None,
) -> list[float]:
    """Train the model in place, and return the loss of each step."""
    rates = [learning_rate_at(step, len(batches), recipe) for step in range(len(batches))]
    ids = [item.rows[:, ID] for batch in batches for item in batch]
    if validation:
        ids.append(validation.used_ids)
    used_ids = np.unique(np.concatenate(ids))
    decay = math.prod(1 - rate * WEIGHT_DECAY for rate in rates)
    network.model.train()
    with only_used_rows(network.model, torch.from_numpy(used_ids), decay):
        losses = _take_steps(network, batches, rates, seed, checkpoint, validation)
        if validation:
            validation.restore_best_weights()
    network.model.eval()
    if not all(weights.isfinite().all() for weights in network.model.parameters()):
        raise UserError("The weights overflowed in the last step. Lower training.learning_rate.")
    log.info(f"trained{_describe(losses)}")
    return losses


def learning_rate_at(step: int, steps: int, recipe: Recipe) -> float:
    """Return the learning rate for one step of a training that has `steps` steps.

    With a linear schedule, the rate rises during the warm-up, and then falls towards zero.
    """
    if recipe.schedule == "constant":
        return recipe.learning_rate
    warmup = math.ceil(WARMUP_SHARE * steps)
    return recipe.learning_rate * min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))


def _take_steps(
    network: Network,
    batches: Sequence[Sequence[Input]],
    rates: Sequence[float],
    seed: int,
    checkpoint: Checkpoint | None,
    validation: Validation | None,
) -> list[float]:
    """Take one optimiser step for each batch, resuming from the checkpoint if there is one."""
    model = network.model
    optimizer = make_optimizer(network)
    losses: list[float] = []
    if checkpoint and (state := checkpoint.read()):
        weights, moments, losses = state[:3]
        if validation:
            validation.resume(state[3])
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
        log.info(f"resuming after step {len(losses)}")
    sizes = [sum(len(item.rows) for item in batch) for batch in batches]
    progress = Progress("training", sum(sizes[len(losses) :]))
    unread = []  # losses that have not yet been copied from the model's device into `losses`
    for step in range(len(losses), len(batches)):
        optimizer.param_groups[0]["lr"] = rates[step]
        # Each step has its own seed, so a checkpoint need not hold a random generator's state.
        unread.append(backpropagate(network, batches[step], derive_seed(seed, "step", step)))
        optimizer.step()
        optimizer.zero_grad()
        if validation and step + 1 in validation.steps:
            # Check the losses before scoring. If training has diverged, `_read_losses` raises a
            # clearer error than `validation.score` would.
            _read_losses(unread, losses)
            validation.score(step + 1)
        saves = checkpoint is not None and checkpoint.is_due()
        if saves or step % STEPS_BETWEEN_READINGS == 0 or step == len(batches) - 1:
            _read_losses(unread, losses)
        if checkpoint and saves:
            kept = validation.state if validation else None
            checkpoint.write((model.state_dict(), optimizer.state_dict(), losses, kept))
        progress.advance(sizes[step], lambda: _describe(_read_losses(unread, losses)))
    return losses


def make_optimizer(network: Network) -> torch.optim.Optimizer:
    return torch.optim.AdamW(network.model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)


def backpropagate(network: Network, inputs: Sequence[Input], seed: int) -> torch.Tensor:
    """Compute a batch's gradients, and return its mean loss as a tensor on the model's device.

    A large batch is split into several forward passes.
    """
    model, cores = network.model, network.cores()
    on_cpu = model.device.type == "cpu"
    labelled = sum(int((item.rows[:, LABEL] != NO_LABEL).sum()) for item in inputs)
    count = math.ceil(sum(len(item.rows) for item in inputs) / pieces_per_pass(model))
    if on_cpu:
        # Doubling the number of passes splits even a small batch in two, so that a second core has
        # work to do.
        count *= 2
    passes = np.array_split(range(len(inputs)), min(len(inputs), count))

    def run_pass(number: int) -> tuple[torch.Tensor, Gradients]:
        batch = network.collate([inputs[index] for index in passes[number]])
        tape = Tape()
        logits = compute_logits(model, batch, None, derive_seed(seed, number), tape.apply_linear)
        summed = cross_entropy(logits.flatten(0, 1), batch.labels.flatten(), reduction="sum")
        loss = summed / labelled
        if on_cpu:
            return loss.detach(), tape.gradients(loss, model)
        loss.backward()
        return loss.detach(), {}

    if on_cpu and has_lean_pass(model):
        refresh_rounded_weights(model.base_model.encoder, cores)
    total = torch.zeros((), device=model.device)
    for start in range(0, len(passes), cores):
        together = map_on_cores(run_pass, range(len(passes))[start : start + cores], cores)
        total = sum((loss for loss, _ in together), total)
        add_gradients([gradients for _, gradients in together], cores)
        del together  # frees these gradients before the next passes run
    return total


def _read_losses(unread: list[torch.Tensor], losses: list[float]) -> list[float]:
    """Empty `unread` by appending its values to `losses` as Python floats, and return `losses`."""
    if not unread:
        return losses
    for loss in torch.stack(unread).tolist():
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
