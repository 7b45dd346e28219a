"""Implements the heuristic `embeddings`, which picks context by comparing sentence vectors."""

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

# These limits keep the memory use bounded, even for a very long document.
SENTENCES_AT_ONCE = 500
SIMILARITIES_AT_ONCE = 10_000_000

Vectors = NDArray[np.float32]


class SentenceEncoder:
    """A model that turns each sentence into a vector, and ranks sentences by cosine similarity."""

    def __init__(self, source: str) -> None:
        self.encoder: Encoder = load_encoder(source, "sentence_encoder", ["O"])
        self.encoder.marks_capitals = False
        # Once its classification head is removed, the model outputs its last hidden layer instead
        # of logits.
        for name in ("head", "classifier"):
            setattr(self.encoder.model, name, torch.nn.Identity())
        self.encoder.move_to_best_device()

    def embed(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        """Return a vector of unit length for each sentence.

        The vector is the mean of the model's last hidden layer over the sentence's wordpieces,
        including the special tokens.
        """
        progress = Progress("embedding", len(sentences))
        means = []
        for start in range(0, len(sentences), SENTENCES_AT_ONCE):
            inputs = list(map(self._input, sentences[start : start + SENTENCES_AT_ONCE]))
            starts = np.cumsum([0, *(len(item.rows) for item in inputs[:-1])])
            means.append(np.add.reduceat(word_logits(self.encoder, inputs), starts))
            progress.advance(len(inputs))
        vectors: Vectors = np.concatenate(means)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def rank(self, documents: Sequence[Document], reach: int | None = None) -> Rankings:
        """For each sentence, rank the other sentences of its document, most similar first.

        If `reach` is given, each document is first cut into consecutive parts of up to that many
        words. A sentence's ranking then holds only sentences from the same part.
        """
        vectors = self.embed([s.tokens for document in documents for s in document.sentences])
        ends = np.cumsum([len(book.sentences) for book in documents[:-1]], dtype=int)
        progress = Progress("retrieving", len(vectors))
        return {
            book.name: rank_by_part(book, reach, partial(_nearest, own), progress)
            for book, own in zip(documents, np.split(vectors, ends), strict=True)
        }

    def _input(self, tokens: Sequence[str]) -> Input:
        """Turn a sentence into one model input.

        An `Input` records which of the model's output vectors to keep. An embedding is the mean
        over all wordpieces, so this input keeps them all. A sentence that is too long is truncated.
        """
        frame = self.encoder.frame
        rows = self.encoder.split_into_pieces(tokens).rows[: frame.max_length - 2]
        [item] = build_inputs([Pieces(rows, np.arange(0))], 0, (), frame)
        return Input(item.rows, np.arange(len(item.rows)), truncated=False)


def _nearest(of_document: Vectors, part: Document, first: int) -> Iterator[list[int | None]]:
    """Yield, for each sentence of `part`, the indices of the most similar sentences in `part`.

    `part` is a stretch of a document, and `first` is the index of its first sentence in that
    document. `of_document` holds the sentence vectors of the whole document. If two sentences have
    the same cosine similarity, the earlier sentence is ranked higher.
    """
    vectors = of_document[first : first + len(part.sentences)]
    step = max(1, SIMILARITIES_AT_ONCE // len(vectors))
    depth = min(DEPTH, len(vectors) - 1)
    for start in range(0, len(vectors), step):
        for sentence, row in enumerate((vectors[start : start + step] @ vectors.T).round(5), start):
            row[sentence] = -np.inf  # a sentence never retrieves itself
            near = np.flatnonzero(row >= np.partition(row, -depth)[-depth])
            yield near[np.argsort(-row[near], kind="stable")][:depth].tolist()
