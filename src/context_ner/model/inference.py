"""Runs a fine-tuned encoder over model inputs."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, islice

import numpy as np
import torch
from numpy.typing import NDArray

from context_ner.cores import map_on_cores
from context_ner.errors import UserError
from context_ner.model.device import pieces_per_pass
from context_ner.model.fast.forward import compute_logits
from context_ner.model.network import Network
from context_ner.model.saved_batches import RunBatch, SavedBatches
from context_ner.prediction.inputs import Input
from context_ner.prediction.tagger import Probabilities
from context_ner.progress import Progress

log = logging.getLogger(__name__)

MOST_PADDING = 0.08  # of a pass; it is reached only where inputs are few, and of all lengths
# These mix neighbouring positions outside attention, so padding would change their tags.
SEES_PADDING = {"convbert", "fnet", "funnel", "mobilebert", "nystromformer", "yoso"}
BATCHES_PER_CORE = 8  # between two chances to save a checkpoint


def classify(
    network: Network, inputs: Sequence[Input], saved: SavedBatches | None = None
) -> Probabilities:
    """A row for each `read_at` of each input in turn."""
    return torch.from_numpy(word_logits(network, inputs, saved)).softmax(-1).numpy()


def word_logits(
    network: Network, inputs: Sequence[Input], saved: SavedBatches | None = None
) -> NDArray[np.float32]:
    """A row for each `read_at` of each input in turn."""
    lengths = [len(item.rows) for item in inputs]
    progress = Progress(f"tagging {len(inputs)} inputs", sum(lengths))
    longest_first = sorted(range(len(inputs)), key=lambda index: -lengths[index])
    pieces, cores = pieces_per_pass(network.model), max(network.cores(), torch.get_num_threads())
    room = 0 if network.model.config.model_type in SEES_PADDING else MOST_PADDING * pieces
    waiting = _batches([inputs[index] for index in longest_first], pieces, room)
    outputs: list[torch.Tensor] = []
    run: RunBatch = partial(_run_batch, network)
    if saved:
        run = partial(saved.recall_or, run)
    while batches := list(islice(waiting, BATCHES_PER_CORE * cores)):
        for parts in _map_on_threads(network, run, batches):
            outputs += parts
        if saved:
            saved.save_if_due()
        progress.advance(sum(len(item.rows) for batch in batches for item in batch))
    # Nothing is fetched from a GPU until it has been given all its work.
    padded = (rows for logits in outputs for rows in logits.cpu().numpy())
    by_index = dict(zip(longest_first, padded, strict=True))
    words = np.concatenate([by_index[n][: len(item.read_at)] for n, item in enumerate(inputs)])
    if not np.isfinite(words).all():
        raise UserError(
            "The model's scores overflow, so its weights are damaged. If a study trained it, train "
            "it again with a lower training.learning_rate."
        )
    return words


def _map_on_threads(
    network: Network, run: RunBatch, batches: Sequence[Sequence[Input]]
) -> list[list[torch.Tensor]]:
    """Give each of torch's threads a batch of its own, which beats sharing every batch."""
    threads = torch.get_num_threads()
    if threads == 1 or len(batches) == 1 or network.model.device.type != "cpu":
        return map_on_cores(run, batches, network.cores())

    def run_on_a_share(batch: Sequence[Input]) -> list[torch.Tensor]:
        torch.set_num_threads(max(1, threads // len(batches)))
        return run(batch)

    try:
        return map_on_cores(run_on_a_share, batches, threads)
    finally:
        torch.set_num_threads(threads)  # or the program's later threads would start with the share


def _batches(longest_first: Sequence[Input], pieces: int, room: float) -> Iterator[Sequence[Input]]:
    start = 0
    while start < len(longest_first):
        width = len(longest_first[start].rows)
        fitting = longest_first[start : start + max(1, pieces // width)]
        padding = accumulate(width - len(item.rows) for item in fitting)
        end = start + sum(total <= room for total in padding)
        yield longest_first[start:end]
        start = end


@torch.inference_mode()
def _run_batch(network: Network, inputs: Sequence[Input]) -> list[torch.Tensor]:
    """The padded logits, in several parts if the batch does not fit the memory."""
    try:
        batch = network.collate(inputs)
        return [compute_logits(network.model, batch, only_at=batch.read_at)]
    except torch.OutOfMemoryError:
        if len(inputs) == 1:
            raise
    half = len(inputs) // 2
    log.info(f"out of memory: trying {half} inputs at a time")
    return _run_batch(network, inputs[:half]) + _run_batch(network, inputs[half:])
