"""Checks a study against the files that it names, before any job starts."""

from pathlib import Path

from context_ner.characters import read_character_list
from context_ner.config import Study
from context_ner.corpus import read_corpus
from context_ner.errors import UserError
from context_ner.sources import DEKKER, dekker_checksums, local_files, local_path


def check_inputs(study: Study) -> None:
    for key, path in ("corpus", local_path(study.corpus)), ("encoder", Path(study.encoder)):
        if path.expanduser().resolve().is_relative_to(study.results.resolve()):
            raise UserError(
                f"{key}: {path} lies in {study.results}, which this study overwrites. "
                "Move it, or give the study another name."
            )
    if (documents := _count_documents(study.corpus)) < study.folds:
        raise UserError(
            f"folds: {study.folds} folds need at least {study.folds} documents, "
            f"but the corpus {study.corpus} has {documents}."
        )


def _count_documents(corpus: str) -> int:
    if corpus == DEKKER:
        return sum(path.endswith(".conll") for path in dekker_checksums())
    for name, file in local_files(corpus).items():
        if name.endswith(".characters"):
            read_character_list(file)
    return len(read_corpus(local_path(corpus)))
