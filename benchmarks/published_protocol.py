"""The baseline: stock transformers, doing what the published protocol did and nothing slower.

Its rankings and wordpieces come from the product, free of charge, and its optimiser is fused.
"""

import resource
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from seqeval.metrics import f1_score
from torch.nn.utils.rnn import pad_sequence

from context_ner.corpus.documents import Document
from context_ner.corpus.folds import read_test_set, read_training_set
from context_ner.model.encoder import Encoder
from context_ner.model.recipe import Recipe
from context_ner.prediction.inputs import CAPITAL, ID, LABEL, NO_LABEL, Input, build_inputs
from context_ner.prediction.tagger import Query
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.rankings import RANKINGS, Rankings, context_at, first
from context_ner.retrieval.training_contexts import draw_contexts

BATCH_SIZE = 8
Tags = tuple[str, ...]


class StockTagger:
    def __init__(self, encoder: Encoder, books: Sequence[Document]) -> None:
        self.encoder = encoder
        self.gold = {book.name: [s.tags for s in book.sentences] for book in books}
        self.pieces = {
            book.name: [encoder.split_into_pieces(s.tokens, s.tags) for s in book.sentences]
            for book in books
        }

    def batches(self, queries: Sequence[Query]) -> Iterator[tuple[list[Query], list[Input]]]:
        """From short to long, by the length of the target sentence alone."""
        ordered = sorted(queries, key=lambda query: len(self.gold[query[0]][query[1]]))
        for start in range(0, len(ordered), BATCH_SIZE):
            batch = ordered[start : start + BATCH_SIZE]
            frame = self.encoder.frame
            yield batch, [build_inputs(self.pieces[n], s, c, frame)[0] for n, s, c in batch]

    def run(self, inputs: Sequence[Input]) -> Any:
        def pad(column: int, value: int = 0) -> torch.Tensor:
            return pad_sequence([torch.tensor(i.rows[:, column]) for i in inputs], True, value)

        ids = pad(ID, self.encoder.tokenizer.pad_token_id)
        return self.encoder.model(
            input_ids=ids,
            attention_mask=pad(ID, -1) >= 0,
            token_type_ids=pad(CAPITAL) if self.encoder.marks_capitals else None,
            labels=pad(LABEL, NO_LABEL) if self.encoder.model.training else None,
        )

    @torch.inference_mode()
    def tag(self, queries: Sequence[Query]) -> dict[Query, Tags]:
        self.encoder.model.eval()
        return {
            query: tuple(self.encoder.labels[label] for label in labels[item.read_at].tolist())
            for batch, inputs in self.batches(queries)
            for query, item, labels in zip(
                batch, inputs, self.run(inputs).logits.argmax(-1), strict=True
            )
        }

    def errors(self, query: Query, tags: Tags) -> int:
        return sum(a != b for a, b in zip(tags, self.gold[query[0]][query[1]], strict=True))


class Protocol:
    """One fold of one heuristic."""

    def __init__(self, results: Path, heuristic: str) -> None:
        self.results, self.heuristic = results, heuristic
        split = results / "split/documents.json", results / "split/folds.json"
        self.training_set, self.test_set = read_training_set(*split, 0), read_test_set(*split, 0)
        self.rankings: Rankings = RANKINGS.read(results / f"rankings/{heuristic}/run0.json")
        # Predicting costs the same with any weights. With the product's, the tags must agree.
        self.tagger = StockTagger(
            Encoder(results / f"models/{heuristic}/fold0/run0"), self.test_set
        )
        self.seconds: dict[str, float] = defaultdict(float)
        self.peak_mb: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak memory
        started = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        self.peak_mb[name] = max(peak, self.peak_mb.get(name, 0))

    def train(self, recipe: Recipe, ks: Sequence[int], seed: int) -> None:
        encoder = Encoder(self.results / "downloads/encoder", self.tagger.encoder.labels)
        tagger = StockTagger(encoder, self.training_set)
        rankings, to_draw = {self.heuristic: self.rankings}, {self.heuristic: ks}
        queries = [
            (book.name, sentence, context)
            for book in self.training_set
            for sentence, context in enumerate(draw_contexts(book, rankings, to_draw, seed))
        ]
        optimizer = torch.optim.AdamW(encoder.model.parameters(), recipe.learning_rate, fused=True)
        for _ in range(recipe.epochs):
            encoder.model.train()
            for _, inputs in tagger.batches(queries):
                tagger.run(inputs).loss.backward()
                optimizer.step()
                optimizer.zero_grad()
            tagged = tagger.tag(queries)
            gold = [list(tagger.gold[name][sentence]) for name, sentence, _ in tagged]
            f1_score(gold, [list(tags) for tags in tagged.values()], zero_division=0)

    def predict(self, k: int) -> dict[Query, Tags]:
        queries = [(n, s, context_at(self.rankings[n][s], k)) for n, s in self._test_sentences()]
        return self.tagger.tag(queries)

    def predict_with_oracle(self, k: int, candidates: int) -> dict[Query, Tags]:
        queries = []
        for name, sentence in self._test_sentences():
            proposed = first(self.rankings[name][sentence], candidates)
            proposed = proposed if HEURISTICS[self.heuristic].is_scored else sorted(proposed)
            # The errors without context are the same for all candidates, so they change no choice.
            tried = self.tagger.tag([(name, sentence, (other,)) for other in proposed])
            errors = {query[2][0]: self.tagger.errors(query, tags) for query, tags in tried.items()}
            kept = sorted(proposed, key=errors.__getitem__)[:k]
            queries.append((name, sentence, tuple(sorted(kept))))
        return self.tagger.tag(queries)

    def _test_sentences(self) -> list[tuple[str, int]]:
        return [(book.name, n) for book in self.test_set for n in range(len(book.sentences))]
