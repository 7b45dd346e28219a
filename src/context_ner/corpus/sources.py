"""Finds, downloads and copies the files that the `corpus` setting names.

A study is the set of experiments that one config file describes. Each study works on its own copy
of these files.
"""

import shutil
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import Literal

from context_ner.bundle import ROOT
from context_ner.corpus.conll import DOCUMENT_START, write_conll
from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.folds import (
    DEV_LIST,
    DOCUMENT_NAMES,
    TEST_LIST,
)
from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.reading import find_books, is_conll, read_corpus, read_file
from context_ner.corpus.standoff import BRAT_SUFFIX, text_file_of
from context_ner.errors import UserError
from context_ner.files.download import download_files
from context_ner.files.storage import checksum

DEMO = "demo"
# This maps a corpus to a version of it whose annotation errors are already fixed. The workflow's
# own correction of the corpus can be scored against that version.
REFERENCES = {DEMO: str(ROOT / "resources" / "demo_corrected"), "dekker-original": "dekker"}
LIST_SUFFIX = ".characters"

# A character list is a file that names the characters of one book. The lists are fetched separately
# from the texts. Otherwise, editing a list would make the workflow rerun the NER model that looks
# for annotation errors in the texts.
Part = Literal["texts", "characters"]


def pinned_files(corpus: str, part: Part) -> dict[str, str]:
    """Return the SHA-256 of each file of a public corpus, by its path on the download host."""
    lines = (ROOT / "resources" / "downloads.sha256").read_text(encoding="utf-8").splitlines()
    pattern = PUBLIC_CORPORA[corpus].files if part == "texts" else PUBLIC_CORPORA[corpus].lists
    return {path: digest for digest, path in map(str.split, lines) if fnmatchcase(path, pattern)}


def local_path(corpus: str) -> Path:
    return ROOT / "resources" / "demo" if corpus == DEMO else Path(corpus).expanduser()


def character_lists(corpus: Path, join_chapters: bool) -> dict[str, Path]:
    """Map the file name of each character list in a corpus's folder to the path of that list."""
    folder = corpus if corpus.is_dir() else corpus.parent
    names = (f"{name}{LIST_SUFFIX}" for name, _ in find_books(corpus, join_chapters))
    return {name: folder / name for name in names if (folder / name).is_file()}


def _local_files(corpus: str, part: Part, join_chapters: bool) -> dict[str, Path]:
    """Return the files of a local corpus, keyed by the names that they get in the study's copy.

    With `join_chapters`, a chapter's key is the book's name and the chapter's position in the book.
    """
    if part == "characters":
        return character_lists(local_path(corpus), join_chapters)
    return {
        f"{name}/{place}" if join_chapters else f"{name}.conll": file
        for name, files in find_books(local_path(corpus), join_chapters)
        for place, file in enumerate(files)
    }


def corpus_checksums(
    corpus: str,
    part: Part,
    test_corpus: str | None = None,
    join_chapters: bool = False,
    dev_corpus: str | None = None,
) -> dict[str, str]:
    """Return the checksum of each file of the corpus, the test corpus and the dev corpus."""
    sources = {"": corpus, "/test/": test_corpus, "/dev/": dev_corpus}
    return {
        prefix + name: sha
        for prefix, source in sources.items()
        if source
        for name, sha in _checksums_of(source, part, join_chapters).items()
    }


def _checksums_of(corpus: str, part: Part, join_chapters: bool) -> dict[str, str]:
    if corpus in PUBLIC_CORPORA:
        return {PurePosixPath(path).name: sha for path, sha in pinned_files(corpus, part).items()}
    checksums = {}
    for name, file in _local_files(corpus, part, join_chapters).items():
        checksums[name] = checksum(file)
        if file.suffix.lower() == BRAT_SUFFIX:
            checksums[f"{name}/text"] = checksum(text_file_of(file))
    return checksums


def fetch_corpus(
    corpus: str,
    part: Part,
    folder: Path,
    mirror: str | None,
    test_corpus: str | None = None,
    join_chapters: bool = False,
    reading: Reading = DEFAULT_READING,
    dev_corpus: str | None = None,
) -> None:
    """Make the study's copy of a corpus, and record which documents are test or dev documents."""
    folder.mkdir()
    documents = []
    for source, list_name in (corpus, ""), (test_corpus, TEST_LIST), (dev_corpus, DEV_LIST):
        if not source:
            continue
        if source in PUBLIC_CORPORA:
            own = _download(source, part, folder, mirror)
        else:
            own = _copy(source, part, folder, join_chapters, reading)
        documents += own
        if list_name and part == "texts":
            DOCUMENT_NAMES.write(folder / list_name, [document.name for document in own])
    if part == "texts":
        _check_copy(documents, folder)


def _download(corpus: str, part: Part, folder: Path, mirror: str | None) -> list[Document]:
    files = pinned_files(corpus, part)
    download_files(files, folder, mirror)
    paths = (folder / PurePosixPath(path).name for path in files if part == "texts")
    return [document for path in paths for document in read_file(path)]


def _copy(
    corpus: str, part: Part, folder: Path, join_chapters: bool, reading: Reading
) -> list[Document]:
    """Copy local files, converting them so that later stages need no `reading` options."""
    if part == "texts" and join_chapters:
        documents = read_corpus(local_path(corpus), join_chapters, reading)
        for book in documents:
            write_conll(folder / f"{book.name}.conll", book)
        return documents
    documents = []
    for name, file in _local_files(corpus, part, join_chapters).items():
        own = read_file(file, reading) if part == "texts" else []
        if own and not (reading == DEFAULT_READING and is_conll(file)):
            write_conll(folder / name, *own)
        else:
            shutil.copyfile(file, folder / name)
        documents += own
    return documents


def _check_copy(documents: Sequence[Document], folder: Path) -> None:
    """Refuse a corpus if reading its CoNLL copy gives different sentences from the original.

    The CoNLL reader may mistake a token for a comment or for the start of a document. Such a
    mistake could change the name that a test document has in the copy.
    """
    copies = {document.name: document for document in read_corpus(folder)}
    for document in documents:
        copy = copies.get(document.name, Document(document.name, ()))
        for sentence, copied in zip_longest(document.sentences, copy.sentences):
            if not (sentence and copied) or sentence.tokens != copied.tokens:
                marks = [t for t in tokens_of(document) if t.startswith(("#", DOCUMENT_START))]
                suspect = (marks or (sentence or copied).tokens)[0]
                raise UserError(
                    f"{document.name} has a token that CoNLL files use as a mark, so the study "
                    f"would misread its own copy. Change that token, which is near {suspect!r}."
                )


def book_groups(corpus: str) -> dict[str, str]:
    """Map each book of the corpus `dekker-original` to its group, which is Old or New.

    The group is the book's folder on the download host. For other corpora, the result is empty.
    """
    paths = map(PurePosixPath, pinned_files(corpus, "texts")) if corpus == "dekker-original" else ()
    return {path.stem: path.parent.name for path in paths}
