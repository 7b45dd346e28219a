"""The `check` command: every fault of a corpus, what it holds, and what would spoil a study."""

import json
from pathlib import Path

from context_ner.corpus.checks import rare_types, repeated_documents
from context_ner.corpus.reading import describe, overlooked_files, read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import character_lists
from context_ner.correction.characters import read_character_list
from context_ner.errors import UserError, lines_of, warn


def check(path: Path, folds: int, join_chapters: bool, as_json: bool) -> None:
    if folds < 2:
        raise UserError("--folds: a study has at least 2.")
    warn(*overlooked_files(path, join_chapters))
    faults: list[str] = []
    for file in character_lists(path, join_chapters).values():
        try:
            read_character_list(file)
        except UserError as error:
            faults += lines_of(error)
    try:
        documents = list(map(split_sentences, read_corpus(path, join_chapters)))
    except UserError as error:
        faults = [*lines_of(error), *faults]
    if faults:
        raise UserError("\n".join(faults))
    counts = describe(documents)
    if as_json:
        print(json.dumps(counts))
    else:
        for name, count in counts.items():
            by_type = isinstance(count, dict) and ", ".join(f"{t} {n}" for t, n in count.items())
            print(f"{name}: {by_type or count or 'none'}")
    if len(documents) < folds:
        warn(f"{folds} folds need {folds} documents. Use fewer folds, or a `test_corpus`.")
    warn(*repeated_documents(documents), *rare_types(documents, min(folds, len(documents)), {}))
