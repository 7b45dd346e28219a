"""Trains one model."""

from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Self

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.folds import read_training_set
from context_ner.files.storage import atomic
from context_ner.model.positions import MAX_WORDPIECES, first_untrained_row_in
from context_ner.model.recipe import (
    RECORD_NAME,
    TRAINING_RECORD,
    Recipe,
    TrainingRecord,
    summarise_model,
)
from context_ner.model.sources import model_identity
from context_ner.retrieval.rankings import Context
from context_ner.retrieval.training_contexts import contexts_from_files, openings
from context_ner.steps.step import Identified, Step
from context_ner.versions import package_versions

TaggedText = list[tuple[tuple[str, ...], tuple[str, ...]]]  # the tokens and tags of each sentence


@dataclass(frozen=True)
class TrainingStep(Step):
    kind, version = "train", 1

    encoder: Identified[Path]
    texts: list[tuple[str, TaggedText]]  # each with its document's name
    contexts: dict[str, list[Context]]
    recipe: Recipe
    seed: int
    _: KW_ONLY
    max_wordpieces: int | None = MAX_WORDPIECES  # None stands for the encoder's trained positions
    checkpoint: Path | None = field(default=None, compare=False)

    @classmethod
    def from_files(
        cls,
        encoder: Path,
        documents: Path,
        folds: Path,
        rankings: list[Path],
        ks: dict[str, list[int]],
        held_out: list[int],
        recipe: Recipe,
        seed: int,
        first_words: int | None = None,
        max_wordpieces: int | None = MAX_WORDPIECES,
        checkpoint: Path | None = None,
    ) -> Self:
        books = openings(read_training_set(documents, folds, *held_out), first_words)
        if max_wordpieces is None and not first_untrained_row_in(encoder):
            max_wordpieces = MAX_WORDPIECES
        return cls(
            Identified(encoder, model_identity(encoder)),
            [(book.name, [(s.tokens, s.tags) for s in book.sentences]) for book in books],
            contexts_from_files(books, rankings, ks, seed),
            recipe,
            seed,
            max_wordpieces=max_wordpieces,
            checkpoint=checkpoint,
        )

    def run(self, model: Path, summary: Path, code_version: str) -> None:
        from context_ner.model.training import precision_of, train

        books = [
            Document(name, tuple(Sentence(tokens, tags) for tokens, tags in text))
            for name, text in self.texts
        ]
        trained, losses = train(
            self.encoder.value,
            books,
            self.contexts,
            self.recipe,
            self.seed,
            self.checkpoint,
            code_version,
            self.max_wordpieces,
        )
        record = TrainingRecord(
            self.recipe,
            list(self.contexts),
            losses,
            trained.model.device.type,
            package_versions(),
            precision_of(trained),
        )
        with atomic(model) as scratch:
            trained.save(scratch)
            TRAINING_RECORD.write(scratch / RECORD_NAME, record)
        summarise_model(model, summary)
