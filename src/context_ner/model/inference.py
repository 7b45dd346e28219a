"""Runs a fine-tuned encoder on its inputs, and batches together inputs of similar length."""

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

# Padding may take up at most this share of the wordpieces that fit in one forward pass. A batch
# reaches this limit only if there are few inputs and their lengths differ widely.
MOST_PADDING = 0.08
# These architectures combine neighbouring positions in layers that ignore the attention mask.
# Padding would therefore change their tags, so we never pad their batches.
SEES_PADDING = {"convbert", "fnet", "funnel", "mobilebert", "nystromformer", "yoso"}
# Each core runs this many batches between one opportunity to save a checkpoint and the next.
BATCHES_PER_CORE = 8


def classify(
    network: Network, inputs: Sequence[Input], saved: SavedBatches | None = None
) -> Probabilities:
    """Return label probabilities, in the same rows as `word_logits` returns logits."""
    return torch.from_numpy(word_logits(network, inputs, saved)).softmax(-1).numpy()


def word_logits(
    network: Network, inputs: Sequence[Input], saved: SavedBatches | None = None
) -> NDArray[np.float32]:
    """Return the logits at the positions that each input lists in its field `read_at`.

    The result has one row for each such position. The rows of the first input come first, then
    those of the second input, and so on.
    """
    lengths = [len(item.rows) for item in inputs]
    progress = Progress(f"tagging {len(inputs)} inputs", sum(lengths))
    longest_first = sorted(range(len(inputs)), key=lambda index: -lengths[index])
    pieces = pieces_per_pass(network.model)
    cores = max(network.cores(), torch.get_num_threads())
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
    # Copying from a GPU makes the CPU wait, so the logits are copied only after the last batch.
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
    """Run the batches in parallel, and return their logits in the order of `batches`.

    Each of torch's threads gets a batch of its own, because that is faster than making all the
    threads work on one batch at a time.
    """
    threads = torch.get_num_threads()
    if threads == 1 or len(batches) == 1 or network.model.device.type != "cpu":
        return map_on_cores(run, batches, network.cores())

    def run_on_a_share(batch: Sequence[Input]) -> list[torch.Tensor]:
        torch.set_num_threads(max(1, threads // len(batches)))
        return run(batch)

    try:
        return map_on_cores(run_on_a_share, batches, threads)
    finally:
        # Restore torch's thread count, or threads that start later would inherit the lower count
        # that `run_on_a_share` set.
        torch.set_num_threads(threads)


def _batches(longest_first: Sequence[Input], pieces: int, room: float) -> Iterator[Sequence[Input]]:
    """Divide the inputs into batches that hold up to `pieces` wordpieces each.

    `room` is the largest number of padding wordpieces that a batch may have. An input that is
    longer than `pieces` forms a batch by itself.
    """
    start = 0
    while start < len(longest_first):
        width = len(longest_first[start].rows)
        fitting = longest_first[start : start + max(1, pieces // width)]
        padding = accumulate(width - len(item.rows) for item in fitting)
        end = start + sum(1 for total in padding if total <= room)
        yield longest_first[start:end]
        start = end


@torch.inference_mode()
def _run_batch(network: Network, inputs: Sequence[Input]) -> list[torch.Tensor]:
    """Return a batch's padded logits, in several parts if the batch does not fit in memory."""
    try:
        batch = network.collate(inputs)
        return [compute_logits(network.model, batch, only_at=batch.read_at)]
    except torch.OutOfMemoryError:
        if len(inputs) == 1:
            raise
    half = len(inputs) // 2
    log.info(f"out of memory: trying {half} inputs at a time")
    return _run_batch(network, inputs[:half]) + _run_batch(network, inputs[half:])
