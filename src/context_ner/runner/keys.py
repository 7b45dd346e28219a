"""Where the store keeps each costly step's result: under a hash of all that the step reads."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import read_test_set, read_training_set
from context_ner.correction.normalisation import read_for_the_model
from context_ner.files.storage import digest, sealed_checksums
from context_ner.model.positions import MAX_WORDPIECES, first_untrained_row_in
from context_ner.model.recipe import INPUT_LIMIT, RECORD_NAME, Recipe
from context_ner.model.sources import config_of, model_identity
from context_ner.prediction.schemes import TYPES
from context_ner.retrieval.rankings import RANKINGS
from context_ner.retrieval.training_contexts import contexts_from_files, openings
from context_ner.runner.store import STORE

# Raise a step's version when its results change. Users then compute that step again.
VERSIONS = {"download": 1, "ask_model": 2, "train": 1, "predict": 1, "embed": 1}
# Raise this one when only the loading or the reading of other people's NER models changes.
READY_MODEL_VERSION = 2


def entry(step: str, *inputs: object) -> Path:
    return STORE / step / digest([VERSIONS[step], *inputs])


def of_download(contents: str | dict[str, str], keep_head: bool = False) -> Path:
    return entry("download", contents, READY_MODEL_VERSION if keep_head else False)


def of_opinions(corpus: Path, model: Path) -> Path:
    texts = {book.name: [s.tokens for s in book.sentences] for book in read_for_the_model(corpus)}
    return entry("ask_model", model_identity(model), texts)


def of_training(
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
) -> Path:
    books = openings(read_training_set(documents, folds, *held_out), first_words)
    texts = [(book.name, [(s.tokens, s.tags) for s in book.sentences]) for book in books]
    contexts = contexts_from_files(books, rankings, ks, seed)
    settings = asdict(recipe)
    if recipe.sort_by == "input":  # results that were stored without this setting keep their keys
        del settings["sort_by"]
    limit = _input_limit(encoder, max_wordpieces)
    return entry("train", model_identity(encoder), texts, contexts, settings, seed, *limit)


def of_prediction(
    model: Path,
    documents: Path,
    folds: Path,
    rankings: Path,
    fold: int,
    ks: list[int],
    skim: bool = False,
    bfloat16: bool = False,
    candidates: int | None = None,
    guide: str | None = None,
    is_scored: bool | None = None,  # only an oracle has it, and only an oracle reads tags
    types: Path | None = None,
    plugin: dict[str, Any] | None = None,
    run: int = 0,
    control: str | None = None,  # the mode, where the other inputs do not tell it
    max_wordpieces: int | None = MAX_WORDPIECES,
) -> Path:
    ranked, is_oracle = RANKINGS.read(rankings), is_scored is not None
    texts = [
        (book.name, [(s.tokens, is_oracle and s.tags) for s in book.sentences], ranked[book.name])
        for book in read_test_set(documents, folds, fold)
    ]
    weights = {**sealed_checksums(model), RECORD_NAME: None}  # known even once they are deleted
    further = [*filter(None, [types and TYPES.read(types), plugin and (plugin, run), control])]
    if types:  # only a ready model has them
        further.append({"reading": READY_MODEL_VERSION, INPUT_LIMIT: max_wordpieces})
    elif (model / "config.json").exists() and (saved := config_of(model).get(INPUT_LIMIT)):
        further.append({INPUT_LIMIT: max_wordpieces or saved})
    return entry(
        "predict", weights, texts, ks, skim, bfloat16, candidates, guide, is_scored, *further
    )


def of_embeddings(encoder: Path, documents: Path, reach: int | None = None) -> Path:
    texts = {book.name: [s.tokens for s in book.sentences] for book in DOCUMENTS.read(documents)}
    limit = _input_limit(encoder)
    return entry("embed", model_identity(encoder), texts, *filter(None, [reach]), *limit)


def _input_limit(model: Path, max_wordpieces: int | None = None) -> list[dict[str, int]]:
    """Return what a limit on the inputs' length adds to a key, which is nothing for all 512."""
    if max_wordpieces is None:
        row = first_untrained_row_in(model)
        return [{"first_untrained_row": row}] if row else []
    return [{"max_wordpieces": max_wordpieces}] if max_wordpieces < MAX_WORDPIECES else []
