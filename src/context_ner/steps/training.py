"""The step that trains one model."""

from dataclasses import KW_ONLY, dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.folds import DEV_FOLD, read_test_set, read_training_set
from context_ner.files.storage import atomic
from context_ner.model.positions import MAX_WORDPIECES, first_untrained_row_in
from context_ner.model.recipe import (
    AUTO,
    RECORD_NAME,
    TRAINING_RECORD,
    Recipe,
    TrainingRecord,
    epochs_for,
    learning_rate_for,
    summarise_model,
)
from context_ner.model.sources import model_identity, model_size
from context_ner.prediction.packing import group_of
from context_ner.retrieval.rankings import Context
from context_ner.retrieval.training_contexts import contexts_from_files, openings
from context_ner.steps.step import Identified, Step
from context_ner.versions import package_versions

# The tokens and tags of each sentence of a document.
TokensAndTags = list[tuple[tuple[str, ...], tuple[str, ...]]]


@dataclass(frozen=True)
class TrainingStep(Step):
    kind, version = "train", 1

    encoder: Identified[Path]
    texts: list[tuple[str, TokensAndTags]]  # the name and sentences of each training document
    contexts: dict[str, list[Context]]
    recipe: Recipe
    seed: int
    _: KW_ONLY
    # The most wordpieces in one input. If it is None, the limit is the number of positions that the
    # encoder was pretrained on.
    max_wordpieces: int | None = MAX_WORDPIECES
    dev_texts: list[tuple[str, TokensAndTags]] | None = None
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
        recipe: dict[str, Any],
        seed: int,
        first_words: int | None = None,
        max_wordpieces: int | None = MAX_WORDPIECES,
        checkpoint: Path | None = None,
    ) -> Self:
        """Describe the step, given the input files and settings of its job."""
        books = openings(read_training_set(documents, folds, *held_out), first_words)
        if max_wordpieces is None and not first_untrained_row_in(encoder):
            max_wordpieces = MAX_WORDPIECES
        dev = openings(read_test_set(documents, folds, DEV_FOLD), first_words)
        contexts = contexts_from_files([*books, *dev], rankings, ks, seed)
        return cls(
            Identified(encoder, model_identity(encoder)),
            _texts_of(books),
            contexts,
            _choose_recipe(recipe, encoder, [contexts[book.name] for book in books]),
            seed,
            max_wordpieces=max_wordpieces,
            dev_texts=_texts_of(dev) or None,
            checkpoint=checkpoint,
        )

    def run(self, model: Path, summary: Path, code_version: str) -> None:
        from context_ner.model.training import precision_of, train

        trained, losses, dev_scores = train(
            self.encoder.value,
            _documents_of(self.texts),
            self.contexts,
            self.recipe,
            self.seed,
            self.checkpoint,
            code_version,
            self.max_wordpieces,
            _documents_of(self.dev_texts or []),
        )
        record = TrainingRecord(
            self.recipe,
            [name for name, _ in self.texts],
            losses,
            trained.model.device.type,
            package_versions(),
            precision_of(trained),
            dev_scores,
        )
        with atomic(model) as scratch:
            trained.save(scratch)
            TRAINING_RECORD.write(scratch / RECORD_NAME, record)
        summarise_model(model, summary)


def _choose_recipe(given: dict[str, Any], encoder: Path, contexts: list[list[Context]]) -> Recipe:
    """Fill in the epochs and the learning rate where they are `auto`."""
    chosen = dict(given)
    if given["learning_rate"] == AUTO:
        layers, width, _ = model_size(str(encoder))
        chosen["learning_rate"] = learning_rate_for(layers, width)
    if given["epochs"] == AUTO:
        inputs = sum(map(len, contexts))
        if given["packed"]:
            # With packed inputs, sentences that are each other's context share one input.
            inputs = sum(len(set(starmap(group_of, enumerate(text)))) for text in contexts)
        chosen["epochs"] = epochs_for(inputs, given["batch_size"])
    return TypeAdapter(Recipe).validate_python(chosen)


def _texts_of(books: list[Document]) -> list[tuple[str, TokensAndTags]]:
    return [(book.name, [(s.tokens, s.tags) for s in book.sentences]) for book in books]


def _documents_of(texts: list[tuple[str, TokensAndTags]]) -> list[Document]:
    return [Document(name, tuple(starmap(Sentence, text))) for name, text in texts]
