"""Find a corpus's errors, and count what it holds."""

import argparse
import json
from pathlib import Path

from context_ner.corpus.checks import long_sentences, rare_types, repeated_documents
from context_ner.corpus.documents import Document
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import describe, overlooked_files, read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import character_lists
from context_ner.errors import UserError, lines_of, warn
from context_ner.names.variants import read_character_list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A study takes these options under `reading` in its config."
    parser.add_argument("path", type=Path, help="a CoNLL or JSONL file, or a folder of them")
    parser.add_argument("--folds", type=int, default=2, help="the study's folds (default: 2)")
    parser.add_argument("--join-chapters", action="store_true", help="a folder is one document")
    column = "its name in the header, or its number from 1"
    parser.add_argument("--token-column", metavar="COLUMN", help=column)
    parser.add_argument("--tag-column", metavar="COLUMN", help=column)
    parser.add_argument(
        "--tag-names", nargs="+", default=[], metavar="TAG", help="what the tags 0, 1, … stand for"
    )
    parser.add_argument(
        "--split-sentences", action="store_true", help="split the file's sentences further, by rule"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def execute(arguments: argparse.Namespace) -> None:
    if (folds := arguments.folds) < 2:
        raise UserError("--folds: a study has at least 2.")
    reading = Reading(
        arguments.token_column,
        arguments.tag_column,
        tuple(name for names in arguments.tag_names for name in names.split(",") if name),
        arguments.split_sentences,
    )
    documents = _read_or_list_errors(arguments.path, arguments.join_chapters, reading)
    counts = describe(documents)
    if arguments.json:
        print(json.dumps(counts))
    else:
        for name, count in counts.items():
            by_type = isinstance(count, dict) and ", ".join(f"{t} {n}" for t, n in count.items())
            print(f"{name}: {by_type or count or 'none'}")
    if len(documents) < folds:
        fewer = "fewer folds or " * (len(documents) > 1)
        warn(f"{folds} folds need {folds} documents. Use {fewer}a `test_corpus`.")
    warn(*repeated_documents(documents), *rare_types(documents, min(folds, len(documents)), {}))
    warn(*long_sentences(documents))


def _read_or_list_errors(path: Path, join_chapters: bool, reading: Reading) -> list[Document]:
    warn(*overlooked_files(path, join_chapters))
    errors: list[str] = []
    for file in character_lists(path, join_chapters).values():
        try:
            read_character_list(file)
        except UserError as error:
            errors += lines_of(error)
    try:
        documents = list(map(split_sentences, read_corpus(path, join_chapters, reading)))
    except UserError as error:
        errors = [*lines_of(error), *errors]
    if errors:
        raise UserError("\n".join(errors))
    return documents
