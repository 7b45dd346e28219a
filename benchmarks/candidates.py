"""The models of the search for a better method: how each is trained, and how it reads a book."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from name_swaps import NameSwapper
from views import VIEWS, lay_out

from context_ner.corpus.documents import Document
from context_ner.model.encoder import Encoder
from context_ner.model.inference import classify
from context_ner.model.loading import fetch_encoder, load_encoder
from context_ner.model.recipe import Recipe
from context_ner.model.training import make_batches, train
from context_ner.model.training_loop import fit
from context_ner.prediction.inputs import Input, Pieces
from context_ner.prediction.tagger import Probabilities

BASE = "dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
LABELS = ("O", "B-LOC", "I-LOC", "B-ORG", "I-ORG", "B-PER", "I-PER")
RELEASED = Recipe(2, 16, 5e-5, "linear", shuffle=True, nameless_share=0.2)
# Two packed inputs hold about as many wordpieces as sixteen sentences.
PACKED = Recipe(1, 2, 5e-5, "linear", shuffle=True)


@dataclass(frozen=True)
class Candidate:
    views: tuple[str, ...] = ()  # each is one pass over the books; none is the released training
    keeps_head: bool = False
    swapped: float = 0  # the share of the names
    encoder: str = BASE
    seed: int = 0


def train_candidate(candidate: Candidate, books: Sequence[Document], folder: Path) -> None:
    if not candidate.views:
        alone = {book.name: [()] * len(book.sentences) for book in books}
        with TemporaryDirectory() as copy:
            fetch_encoder(candidate.encoder, Path(copy), keep_head=True)
            return train(Path(copy), books, alone, RELEASED, candidate.seed)[0].save(folder)
    torch.manual_seed(candidate.seed)
    encoder = load_encoder(candidate.encoder, "encoder", LABELS)
    if candidate.keeps_head:
        _copy_head(load_encoder(candidate.encoder, "encoder"), encoder)
    encoder.move_to_best_device()
    rng = Random(candidate.seed)
    swapper, swapping = NameSwapper(books), Random(candidate.seed)
    inputs = [
        item
        for view in candidate.views
        for book in books
        for item in _inputs(encoder, swapper.swap(book, candidate.swapped, swapping), view)
    ]
    fit(encoder, make_batches(inputs, PACKED, rng), PACKED, candidate.seed)
    return encoder.save(folder)


def read(encoder: Encoder, book: Document, view: str) -> dict[str, Probabilities]:
    """By the pieces that decide a word: a row for each word, with the columns of LABELS.

    A word that the view leaves out is O.
    """
    text = [sentence.tokens for sentence in book.sentences]
    pieces = [encoder.split_into_pieces(words) for words in text]
    groups = VIEWS[view](text, [len(each.rows) for each in pieces])
    order = [number for group in groups for number in group]
    at_every_piece = [Pieces(each.rows, np.arange(len(each.rows))) for each in pieces]
    inputs = [part for group in groups for part in lay_out(group, at_every_piece, encoder.frame)]
    found = classify(encoder, inputs)[:, [encoder.labels.index(label) for label in LABELS]]
    sizes = np.concatenate([np.diff(pieces[number].word_ends, prepend=-1) for number in order])
    firsts = sizes.cumsum() - sizes
    starts = np.cumsum([0, *map(len, text)])
    words = np.concatenate([np.arange(starts[number], starts[number + 1]) for number in order])

    def in_place(rows: Probabilities) -> Probabilities:
        whole = np.zeros((starts[-1], len(LABELS)), dtype=np.float32)
        whole[:, LABELS.index("O")] = 1
        whole[words] = rows
        return whole

    return {
        "first": in_place(found[firsts]),
        "last": in_place(found[firsts + sizes - 1]),
        "mean": in_place(np.add.reduceat(found, firsts) / sizes[:, None]),
    }


def _inputs(encoder: Encoder, book: Document, view: str) -> list[Input]:
    pieces = [encoder.split_into_pieces(s.tokens, s.tags) for s in book.sentences]
    groups = VIEWS[view]([s.tokens for s in book.sentences], [len(each.rows) for each in pieces])
    return [part for group in groups for part in lay_out(group, pieces, encoder.frame)]


@torch.no_grad()
def _copy_head(source: Encoder, target: Encoder) -> None:
    rows = [source.labels.index(label) for label in target.labels]
    target.model.classifier.weight.copy_(source.model.classifier.weight[rows])
    target.model.classifier.bias.copy_(source.model.classifier.bias[rows])
