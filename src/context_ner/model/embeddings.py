"""The heuristic `embeddings`: the nearest sentences by a sentence encoder."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from context_ner.corpus.documents import Document
from context_ner.model.encoder import Encoder
from context_ner.model.inference import word_logits
from context_ner.model.loading import load_encoder
from context_ner.prediction.inputs import Input, Pieces, build_inputs
from context_ner.progress import Progress
from context_ner.retrieval.heuristics import DEPTH
from context_ner.retrieval.rankings import Rankings, rank_by_part

# They bound the memory, however long a document is.
SENTENCES_AT_ONCE = 500
SIMILARITIES_AT_ONCE = 10_000_000

Vectors = NDArray[np.float32]


class SentenceEncoder:
    def __init__(self, source: str) -> None:
        self.encoder: Encoder = load_encoder(source, "sentence_encoder", ["O"])
        self.encoder.marks_capitals = False
        for name in ("head", "classifier"):  # what is left of the pass gives the last layer
            setattr(self.encoder.model, name, torch.nn.Identity())
        self.encoder.move_to_best_device()

    def embed(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        """The mean of the last layer, at unit length."""
        progress, means = Progress("embedding", len(sentences)), []
        for start in range(0, len(sentences), SENTENCES_AT_ONCE):
            inputs = list(map(self._input, sentences[start : start + SENTENCES_AT_ONCE]))
            starts = np.cumsum([0, *(len(item.rows) for item in inputs[:-1])])
            means.append(np.add.reduceat(word_logits(self.encoder, inputs), starts))
            progress.advance(len(inputs))
        vectors: Vectors = np.concatenate(means)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def rank(self, documents: Sequence[Document], reach: int | None = None) -> Rankings:
        vectors = self.embed([s.tokens for document in documents for s in document.sentences])
        ends = np.cumsum([len(book.sentences) for book in documents[:-1]], dtype=int)
        progress = Progress("retrieving", len(vectors))
        return {
            book.name: rank_by_part(book, reach, partial(_nearest, own), progress)
            for book, own in zip(documents, np.split(vectors, ends), strict=True)
        }

    def _input(self, tokens: Sequence[str]) -> Input:
        frame = self.encoder.frame
        rows = self.encoder.split_into_pieces(tokens).rows[: frame.max_length - 2]
        [item] = build_inputs([Pieces(rows, np.arange(0))], 0, (), frame)
        return Input(item.rows, np.arange(len(item.rows)), truncated=False)


def _nearest(of_document: Vectors, part: Document, first: int) -> Iterator[list[int | None]]:
    """By cosine. Of equals, the earlier comes first."""
    vectors = of_document[first : first + len(part.sentences)]
    step, depth = max(1, SIMILARITIES_AT_ONCE // len(vectors)), min(DEPTH, len(vectors) - 1)
    for start in range(0, len(vectors), step):
        for sentence, row in enumerate((vectors[start : start + step] @ vectors.T).round(5), start):
            row[sentence] = -np.inf
            near = np.flatnonzero(row >= np.partition(row, -depth)[-depth])
            yield near[np.argsort(-row[near], kind="stable")][:depth].tolist()
