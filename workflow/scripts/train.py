from pathlib import Path

from context_ner.corpus.folds import read_training_set
from context_ner.files.storage import atomic
from context_ner.model.recipe import (
    RECORD_NAME,
    TRAINING_RECORD,
    Recipe,
    TrainingRecord,
    summarise_model,
)
from context_ner.retrieval.training_contexts import contexts_from_files, openings
from context_ner.runner import keys
from context_ner.runner.job import run_job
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
    version: str,
    checkpoint: Path,
    model: Path,
    summary: Path,
    max_wordpieces: int | None,
    first_words: int | None = None,
) -> None:
    from context_ner.model.training import precision_of, train

    books = openings(read_training_set(documents, folds, *held_out), first_words)
    contexts = contexts_from_files(books, rankings, ks, seed)
    trained, losses = train(
        encoder, books, contexts, recipe, seed, checkpoint, version, max_wordpieces
    )
    device, precision = trained.model.device.type, precision_of(trained)
    record = TrainingRecord(recipe, list(contexts), losses, device, package_versions(), precision)
    with atomic(model) as scratch:
        trained.save(scratch)
        TRAINING_RECORD.write(scratch / RECORD_NAME, record)
    summarise_model(model, summary)


if __name__ == "__main__":
    run_job(main, key=keys.of_training)
