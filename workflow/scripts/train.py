from pathlib import Path

from context_ner.corpus.folds import read_training_set
from context_ner.files.storage import atomic, discard
from context_ner.model.recipe import Recipe
from context_ner.model.training import RECORD_NAME, TRAINING_RECORD, TrainingRecord, train
from context_ner.retrieval.rankings import RANKINGS
from context_ner.retrieval.training_contexts import draw_contexts
from context_ner.versions import package_versions


def main(
    encoder: Path,
    documents: Path,
    folds: Path,
    rankings: list[Path],
    ks: dict[str, list[int]],
    held_out: list[int],
    recipe: Recipe,
    seed: int,
    logic: str,
    checkpoint: Path,
    model: Path,
) -> None:
    books = read_training_set(documents, folds, *held_out)
    by_heuristic = dict(zip(ks, map(RANKINGS.read, rankings), strict=True))
    contexts = {book.name: draw_contexts(book, by_heuristic, ks, seed) for book in books}
    trained, losses = train(encoder, books, contexts, recipe, seed, checkpoint, logic)
    device = trained.model.device.type
    record = TrainingRecord(recipe, list(contexts), losses, device, package_versions())
    with atomic(model) as scratch:
        trained.save(scratch)
        TRAINING_RECORD.write(scratch / RECORD_NAME, record)
    discard(checkpoint)
