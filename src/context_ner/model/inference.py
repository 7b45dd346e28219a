"""Runs a fine-tuned encoder over model inputs."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from context_ner.documents import Document
from context_ner.encoding import Input
from context_ner.errors import UserError
from context_ner.model.device import pieces_per_pass
from context_ner.model.encoder import Encoder
from context_ner.model.forward import compute_logits
from context_ner.predictions import Probabilities, Tagger
from context_ner.progress import Progress

log = logging.getLogger(__name__)


def load_tagger(model: Path, documents: Sequence[Document]) -> Tagger:
    encoder = Encoder(model)
    encoder.move_to_best_device()
    pieces = {
        document.name: [encoder.split_into_pieces(s.tokens) for s in document.sentences]
        for document in documents
    }
    return Tagger(pieces, encoder.frame, encoder.labels, partial(classify, encoder))


def classify(encoder: Encoder, inputs: Sequence[Input]) -> list[Probabilities]:
    logits = word_logits(encoder, inputs)
    return [torch.from_numpy(rows).softmax(-1).numpy() for rows in logits]


@torch.inference_mode()
def word_logits(encoder: Encoder, inputs: Sequence[Input]) -> list[NDArray[np.float32]]:
    """For each input, a row for each of its `read_at`."""
    progress = Progress(f"tagging {len(inputs)} inputs", sum(len(item.rows) for item in inputs))
    longest_first = sorted(range(len(inputs)), key=lambda index: -len(inputs[index].rows))
    pieces = pieces_per_pass(encoder.model)
    batches: list[torch.Tensor] = []
    start = 0
    while start < len(inputs):
        longest = len(inputs[longest_first[start]].rows)
        chosen = [inputs[n] for n in longest_first[start : start + max(1, pieces // longest)]]
        try:
            batch = encoder.collate(chosen)
            batches.append(compute_logits(encoder.model, batch, only_at=batch.read_at))
        except torch.OutOfMemoryError:
            if len(chosen) == 1:
                raise
            pieces = len(chosen) // 2 * longest
            log.info(f"out of memory: trying batches of {pieces} pieces")
            continue
        start += len(chosen)
        progress.advance(sum(len(item.rows) for item in chosen))
    # Nothing is fetched from a GPU until it has been given all its work.
    padded = [rows for logits in batches for rows in logits.cpu().numpy()]
    if not all(np.isfinite(rows).all() for rows in padded):
        raise UserError("The model's scores overflow. Lower training.learning_rate.")
    by_index = dict(zip(longest_first, padded, strict=True))
    return [by_index[index][: len(item.read_at)] for index, item in enumerate(inputs)]
