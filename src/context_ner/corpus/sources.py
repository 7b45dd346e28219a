"""The files behind the `corpus` setting."""

import shutil
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Literal

from context_ner.bundle import ROOT
from context_ner.corpus.conll import write_conll
from context_ner.corpus.folds import TEST_DOCUMENTS, TEST_DOCUMENTS_NAME
from context_ner.corpus.jsonl import JSONL_SUFFIXES
from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.reading import find_books, read_corpus, read_file
from context_ner.files.download import download_files
from context_ner.files.storage import checksum

DEMO = "demo"
# The corrected versions that a correction can be scored against.
REFERENCES = {DEMO: str(ROOT / "resources" / "demo_corrected"), "dekker-original": "dekker"}
LIST_SUFFIX = ".characters"

# The lists are fetched apart from the texts, so that editing one does not rerun the model's pass.
Part = Literal["texts", "characters"]


def pinned_files(corpus: str, part: Part) -> dict[str, str]:
    """The SHA-256 of each file of a public corpus, by its path on the download host."""
    lines = (ROOT / "resources" / "downloads.sha256").read_text(encoding="utf-8").splitlines()
    pattern = PUBLIC_CORPORA[corpus].files if part == "texts" else PUBLIC_CORPORA[corpus].lists
    return {path: digest for digest, path in map(str.split, lines) if fnmatchcase(path, pattern)}


def local_path(corpus: str) -> Path:
    return ROOT / "resources" / "demo" if corpus == DEMO else Path(corpus).expanduser()


def character_lists(corpus: Path, join_chapters: bool) -> dict[str, Path]:
    folder = corpus if corpus.is_dir() else corpus.parent
    names = (f"{name}{LIST_SUFFIX}" for name, _ in find_books(corpus, join_chapters))
    return {name: folder / name for name in names if (folder / name).is_file()}


def _local_files(corpus: str, part: Part, join_chapters: bool) -> dict[str, Path]:
    """By the name that each gets in the study's copy. A chapter has its book and place for one."""
    if part == "characters":
        return character_lists(local_path(corpus), join_chapters)
    return {
        f"{name}/{place}" if join_chapters else f"{name}.conll": file
        for name, files in find_books(local_path(corpus), join_chapters)
        for place, file in enumerate(files)
    }


def corpus_checksums(
    corpus: str, part: Part, test_corpus: str | None = None, join_chapters: bool = False
) -> dict[str, str]:
    if corpus in PUBLIC_CORPORA:
        return {PurePosixPath(path).name: sha for path, sha in pinned_files(corpus, part).items()}
    files = _local_files(corpus, part, join_chapters)
    tested = _local_files(test_corpus, part, join_chapters) if test_corpus else {}
    files |= {f"/test/{name}": file for name, file in tested.items()}
    return {name: checksum(file) for name, file in files.items()}


def fetch_corpus(
    corpus: str,
    part: Part,
    folder: Path,
    mirror: str | None,
    test_corpus: str | None = None,
    join_chapters: bool = False,
    reading: Reading = DEFAULT_READING,
) -> None:
    folder.mkdir()
    if corpus in PUBLIC_CORPORA:
        download_files(pinned_files(corpus, part), folder, mirror)
        return
    for source in filter(None, (corpus, test_corpus)):
        if part == "texts" and join_chapters:
            for book in read_corpus(local_path(source), join_chapters, reading):
                write_conll(folder / f"{book.name}.conll", book)
        else:
            for name, file in _local_files(source, part, join_chapters).items():
                needs_options = reading != DEFAULT_READING or file.suffix.lower() in JSONL_SUFFIXES
                if part == "texts" and needs_options:  # which later stages do not have
                    write_conll(folder / name, *read_file(file, reading))
                else:
                    shutil.copyfile(file, folder / name)
    if part == "texts" and test_corpus:
        tested = read_corpus(local_path(test_corpus), join_chapters, reading)
        TEST_DOCUMENTS.write(folder / TEST_DOCUMENTS_NAME, [book.name for book in tested])


def book_groups(corpus: str) -> dict[str, str]:
    """The original corpus keeps its books in two folders, Old and New."""
    paths = map(PurePosixPath, pinned_files(corpus, "texts")) if corpus == "dekker-original" else ()
    return {path.stem: path.parent.name for path in paths}
