"""How much of one core's matrix-product rate training reaches, on batches of the paper's study."""

import argparse
import os
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np
import torch

from context_ner.corpus.documents import Document
from context_ner.model.device import cpu_product_type
from context_ner.model.encoder import Encoder
from context_ner.model.fast.used_rows import only_used_rows
from context_ner.model.recipe import Recipe
from context_ner.model.training import make_batches
from context_ner.model.training_loop import backpropagate, make_optimizer
from context_ner.prediction.inputs import ID, Input, build_inputs
from context_ner.retrieval.rankings import retrieve
from context_ner.retrieval.training_contexts import draw_contexts
from studies import paper_corpus

RECIPE = Recipe(epochs=1, batch_size=8, learning_rate=2e-5, schedule="constant", shuffle=False)
DESIGNS = {"bm25": ([1, 2, 3, 4, 5, 6], 16), "none": ([0], 32)}  # the k, and the steps to time
SHAPES = [(2048, 2048, 2048), (512, 768, 3072)]  # the faster one is the machine's rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="google-bert/bert-base-cased")
    name = parser.parse_args().encoder
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        books = paper_corpus(Path(folder))
    encoder = Encoder(name, sorted({tag for b in books for s in b.sentences for tag in s.tags}))
    for heuristic, (ks, steps) in DESIGNS.items():
        epoch = one_epoch(encoder, books, heuristic, ks)
        stride = len(epoch) // steps
        batches = epoch[stride // 2 :: stride]
        used_ids = np.unique(np.concatenate([item.rows[:, ID] for b in epoch for item in b]))
        with only_used_rows(encoder.model.train(), torch.from_numpy(used_ids), decay=1):
            seconds, machine = time_steps(encoder, batches)
        lengths = [len(item.rows) for batch in batches for item in batch]
        reached = sum(operations(encoder, length) for length in lengths) / seconds
        print(
            f"{heuristic}: {sum(lengths) / seconds:.0f} pieces/s, {reached / 1e9:.1f} of "
            f"{machine / 1e9:.1f} GFLOP/s: {reached / machine:.0%}",
            flush=True,
        )


def time_steps(encoder: Encoder, batches: list[list[Input]]) -> tuple[float, float]:
    """The seconds of the steps, and the machine's rate. They take turns, as its speed drifts."""
    optimizer = make_optimizer(encoder)
    optimizer.param_groups[0]["lr"] = RECIPE.learning_rate
    seconds, rates = [], []
    for batch in [batches[0], *batches]:  # the first step allocates the optimiser's state
        started = time.perf_counter()
        backpropagate(encoder, batch, seed=0)
        optimizer.step()
        optimizer.zero_grad()
        seconds.append(time.perf_counter() - started)
        rates.append([product_rate(*shape) for shape in SHAPES])
    return sum(seconds[1:]), float(np.average(rates[1:], axis=0, weights=seconds[1:]).max())


def one_epoch(
    encoder: Encoder, books: list[Document], heuristic: str, ks: list[int]
) -> list[list[Input]]:
    rankings = {heuristic: retrieve(books, heuristic, seed=0, run=0)}
    inputs = []
    for book in books:
        pieces = [encoder.split_into_pieces(s.tokens, s.tags) for s in book.sentences]
        for sentence, context in enumerate(draw_contexts(book, rankings, {heuristic: ks}, seed=0)):
            inputs += build_inputs(pieces, sentence, context, encoder.frame)
    return make_batches(inputs, RECIPE, Random(0))


def operations(encoder: Encoder, length: int) -> int:
    """Of the matrix products that one input needs, forwards and backwards. Padding is no work."""
    config = encoder.model.config
    linear = sum(m.weight.numel() for m in encoder.model.modules() if type(m) is torch.nn.Linear)
    attention: int = 2 * length * config.hidden_size * config.num_hidden_layers
    return 6 * length * (linear + attention)


def product_rate(rows: int, inner: int, columns: int) -> float:
    left, right, result = (
        torch.randn(shape, dtype=cpu_product_type())
        for shape in ((rows, inner), (inner, columns), (rows, columns))
    )
    started, count = time.perf_counter(), 0
    while time.perf_counter() - started < 0.25:
        torch.mm(left, right, out=result)
        count += 1
    return 2 * rows * inner * columns * count / (time.perf_counter() - started)


if __name__ == "__main__":
    main()
