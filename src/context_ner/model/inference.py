"""Runs a fine-tuned encoder over model inputs."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch

from context_ner.documents import Document
from context_ner.encoding import Array, Input
from context_ner.model.encoder import Encoder
from context_ner.predictions import Tagger
from context_ner.progress import Progress

# A CPU is fastest while a batch fits in its cache; a GPU needs far more to be busy.
PIECES_PER_BATCH = {"cpu": 768, "cuda": 16384}


def load_tagger(model: Path, documents: Sequence[Document]) -> Tagger:
    encoder = Encoder(model)
    encoder.move_to_best_device()
    pieces = {
        document.name: [encoder.split_into_pieces(s.tokens) for s in document.sentences]
        for document in documents
    }
    return Tagger(pieces, encoder.frame, encoder.labels, partial(classify, encoder))


def classify(encoder: Encoder, inputs: Sequence[Input]) -> list[Array]:
    labels: dict[int, Array] = {}
    for indices, logits in batch_logits(encoder, inputs):
        labels.update(zip(indices, logits.argmax(-1).cpu().numpy(), strict=True))
    return [labels[index] for index in range(len(inputs))]


@torch.inference_mode()
def batch_logits(
    encoder: Encoder, inputs: Sequence[Input]
) -> Iterator[tuple[list[int], torch.Tensor]]:
    """For each batch, the indices of its inputs and their logits."""
    progress = Progress(f"tagging {len(inputs)} inputs", sum(len(item.rows) for item in inputs))
    for indices in _batch_by_length(inputs, PIECES_PER_BATCH[encoder.model.device.type]):
        batch = [inputs[index] for index in indices]
        arguments, _ = encoder.collate(batch)
        yield indices, encoder.model(**arguments).logits
        progress.advance(sum(len(item.rows) for item in batch))


def _batch_by_length(inputs: Sequence[Input], pieces: int) -> Iterator[list[int]]:
    longest_first = sorted(range(len(inputs)), key=lambda index: -len(inputs[index].rows))
    start = 0
    while start < len(inputs):
        size = max(1, pieces // len(inputs[longest_first[start]].rows))
        yield longest_first[start : start + size]
        start += size
