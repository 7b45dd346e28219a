"""Finds and reads the files of a corpus, which is one file or a folder of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from context_ner.corpus.chapters import in_numeric_order, join
from context_ner.corpus.conll import has_tags_in_columns, parse_conll
from context_ner.corpus.documents import Document
from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.other_formats import refuse_binary_formats
from context_ner.corpus.record_files import (
    JSON_SUFFIXES,
    PARQUET_SUFFIX,
    json_records,
    parquet_records,
)
from context_ner.corpus.records import read_records
from context_ner.corpus.sentences import split_further
from context_ner.corpus.standoff import BRAT_SUFFIX, is_pubtator, read_brat, read_pubtator
from context_ner.corpus.tags import find_entities
from context_ner.errors import Problems, UserError, lines_of
from context_ner.files.text import read_lines

CONLL_SUFFIX = re.compile(r"\.(conll\w*|(bio|iob)\w?|bioes|bmes|gs)", re.IGNORECASE)


def find_conll_files(path: Path) -> list[Path]:
    """Return the corpus files at `path`, which may be in any format and not only in CoNLL."""
    if not path.exists():
        raise UserError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return [path]
    if not (files := _conll_files_in(path)):
        raise UserError(
            f"{path}: no file in this folder ends in .conll, .conllu, .bio, .iob, .jsonl, "
            ".parquet, .pubtator, .ann, .tsv, .txt or .json. Subfolders are read only with "
            "`join_chapters`, each as one document."
        )
    return files


def _conll_files_in(folder: Path) -> list[Path]:
    """Return the corpus files in a folder, which all have the same format.

    The formats are tried in a fixed order, and the first one that has any files is chosen. Files in
    other formats are ignored, because the folder may hold other data besides the corpus.
    """
    files = sorted(filter(Path.is_file, folder.glob("[!.]*")))

    def ending_in(suffix: str) -> list[Path]:
        return [file for file in files if file.suffix.lower() == suffix]

    return (
        [file for file in files if CONLL_SUFFIX.fullmatch(file.suffix)]
        or ending_in(".jsonl")
        or ending_in(PARQUET_SUFFIX)
        or ending_in(BRAT_SUFFIX)
        or ending_in(".pubtator")
        or ending_in(".tsv")
        or [file for file in ending_in(".txt") if _is_annotated(_opening(file))]
        # .spacy files, .arrow files and .txt files without tags cannot be read. They are returned
        # so that the user gets an error message that explains why.
        or ending_in(".spacy")
        or ending_in(".arrow")
        or ending_in(".json")
        or ending_in(".txt")
    )


def _is_annotated(opening: str) -> bool:
    return has_tags_in_columns(opening) or is_pubtator(opening.splitlines())


def _opening(file: Path) -> str:
    """Return the start of a file as text, or "" if the file cannot be read."""
    with suppress(OSError), file.open("rb") as opened:
        # Dropping the zero bytes makes a UTF-16 corpus file recognisable. The file is then refused
        # with an error message that names it.
        return opened.read(10_000).replace(b"\0", b"").decode("utf-8-sig", errors="replace")
    return ""


def find_books(path: Path, join_chapters: bool = False) -> list[tuple[str, list[Path]]]:
    """Return the name and the files of each book. With `join_chapters`, a folder is one book."""
    if join_chapters and path.is_dir():
        folders = [(path.resolve().name, path), *((f.name, f) for f in sorted(path.glob("[!.]*/")))]
        books = [(name, in_numeric_order(_conll_files_in(folder))) for name, folder in folders]
        if found := [(name, files) for name, files in books if files]:
            return found
    return [(file.stem, [file]) for file in find_conll_files(path)]


def overlooked_files(path: Path, join_chapters: bool) -> Iterator[str]:
    """Warn of annotated files in the corpus's folder that are not read because of their suffix."""
    read = {file for _, files in find_books(path, join_chapters) for file in files} - {path}
    beside = {file for folder in {f.parent for f in read} for file in folder.glob("[!.]*")}
    for file in sorted(filter(Path.is_file, beside - read)):
        if _is_annotated(start := _opening(file)):
            yield f"{file} is not read. To make it part of the corpus, end its name in .conll."
        elif start.startswith("{") and re.search(r'"(tokens|text)"', start):
            yield f"{file} is not read, because the folder has corpus files of another kind."


def is_conll(path: Path) -> bool:
    has_other_suffix = path.suffix.lower() in (*JSON_SUFFIXES, PARQUET_SUFFIX, BRAT_SUFFIX)
    return not (has_other_suffix or is_pubtator(_opening(path).splitlines()))


def read_file(path: Path, reading: Reading = DEFAULT_READING) -> list[Document]:
    suffix = path.suffix.lower()
    if suffix != PARQUET_SUFFIX:
        refuse_binary_formats(path)
    if suffix == PARQUET_SUFFIX:
        documents = read_records(path, parquet_records(path), reading)
    elif suffix in JSON_SUFFIXES:
        documents = read_records(path, json_records(path), reading)
    elif suffix == BRAT_SUFFIX:
        documents = read_brat(path)
    elif is_pubtator(lines := read_lines(path)):
        documents = read_pubtator(path, lines)
    else:
        documents = parse_conll(path, lines, with_tags=True, reading=reading)
    return list(map(split_further, documents)) if reading.split_sentences else documents


def read_corpus(
    path: Path, join_chapters: bool = False, reading: Reading = DEFAULT_READING
) -> list[Document]:
    """Return the documents of a corpus, sorted by name.

    Every file is read before an error is raised, so that all the errors are reported at once.
    """
    documents: list[Document] = []
    origins: dict[str, Path] = {}
    faults: list[str] = []
    for name, files in find_books(path, join_chapters):
        found = []
        for file in files:
            try:
                found += read_file(file, reading)
            except UserError as error:
                faults += lines_of(error)
        for document in [join(name, found)] if join_chapters else found:
            # Document names become file names, and some file systems ignore case.
            other = origins.setdefault(document.name.casefold(), files[0])
            if other != files[0]:
                faults.append(
                    f"{other} and {files[0]} both give a document named {document.name}. "
                    "Rename one."
                )
            documents.append(document)
    if faults:
        raise Problems(faults)
    return sorted(documents, key=lambda document: document.name)


def describe(documents: Sequence[Document]) -> dict[str, int | dict[str, int]]:
    """Count the documents, the sentences, the tokens and the entities of each type."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    types = Counter(entity.type for s in sentences for entity in find_entities(s.tags))
    return {
        "documents": len(documents),
        "sentences": len(sentences),
        "tokens": sum(len(sentence.tokens) for sentence in sentences),
        "entities": dict(types.most_common()),
    }
