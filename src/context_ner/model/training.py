"""Fine-tunes an encoder on sentences with their context."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from context_ner.documents import Document
from context_ner.encoding import Input, build_inputs
from context_ner.errors import UserError
from context_ner.model.encoder import Encoder
from context_ner.progress import Progress
from context_ner.recipe import Recipe
from context_ner.retrieval import Context
from context_ner.storage import Format
from context_ner.tags import find_entities

log = logging.getLogger(__name__)

WARMUP_SHARE = 0.1
LOSS_WINDOW = 20  # steps that a progress line averages over


@dataclass(frozen=True)
class TrainingRecord:
    recipe: Recipe
    documents: list[str]
    step_losses: list[float]
    device: str
    versions: dict[str, str]


TRAINING_RECORD = Format("model", 1, TrainingRecord)


def train(
    pretrained: Path,
    documents: Sequence[Document],
    contexts: Mapping[str, Sequence[Context]],
    recipe: Recipe,
    seed: int,
) -> tuple[Encoder, list[float]]:
    """The fine-tuned encoder, and the loss of each step."""
    torch.manual_seed(seed)
    encoder = Encoder(pretrained, _labels_of(documents))
    encoder.move_to_best_device()
    inputs = []
    for document in documents:
        pieces = [encoder.split_into_pieces(s.tokens, s.tags) for s in document.sentences]
        for sentence, context in enumerate(contexts[document.name]):
            inputs += build_inputs(pieces, sentence, context, encoder.frame)
    rng = Random(seed)
    batches = [batch for _ in range(recipe.epochs) for batch in make_batches(inputs, recipe, rng)]
    log.info(
        f"training on {encoder.model.device.type}: {len(batches)} steps over {len(inputs)} "
        f"inputs, of which {sum(item.truncated for item in inputs)} are truncated"
    )
    return encoder, _fit(encoder, batches, recipe)


def make_batches(inputs: Sequence[Input], recipe: Recipe, rng: Random) -> list[list[Input]]:
    """One epoch. Inputs of like length share a batch, so little of it is padding."""
    order = rng.sample(inputs, len(inputs)) if recipe.shuffle else list(inputs)
    order.sort(key=lambda item: len(item.rows))
    size = recipe.batch_size
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    if recipe.shuffle:
        rng.shuffle(batches)
    return batches


def learning_rate_at(step: int, steps: int, recipe: Recipe) -> float:
    if recipe.schedule == "constant":
        return recipe.learning_rate
    warmup = math.ceil(WARMUP_SHARE * steps)
    return recipe.learning_rate * min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))


def _fit(encoder: Encoder, batches: Sequence[Sequence[Input]], recipe: Recipe) -> list[float]:
    model = encoder.model.train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=recipe.learning_rate, fused=True)
    losses: list[float] = []
    progress = Progress("training", sum(len(item.rows) for batch in batches for item in batch))
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = learning_rate_at(step, len(batches), recipe)
        arguments, labels = encoder.collate(batch)
        loss = model(**arguments, labels=labels).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if not math.isfinite(losses[-1]):
            raise UserError(
                f"The loss became {losses[-1]} at step {step + 1}. Lower training.learning_rate."
            )
        progress.advance(sum(len(item.rows) for item in batch), lambda: _describe(losses))
    log.info(f"trained{_describe(losses)}")
    model.eval()
    return losses


def _describe(losses: Sequence[float]) -> str:
    recent = losses[-LOSS_WINDOW:]
    return f"; loss {sum(recent) / len(recent):.4f} at step {len(losses)}"


def _labels_of(documents: Sequence[Document]) -> list[str]:
    types = {e.type for d in documents for s in d.sentences for e in find_entities(s.tags)}
    return ["O", *(f"{prefix}-{name}" for name in sorted(types) for prefix in "BI")]
