"""The files behind the `corpus` and `encoder` settings."""

import shutil
from pathlib import Path, PurePosixPath
from typing import Literal

from context_ner.bundle import ROOT
from context_ner.corpus import find_conll_files
from context_ner.download import download_files
from context_ner.storage import checksum

DEMO = "demo"
PUBLIC_CORPORA = {"dekker": ".conll", "dekker-original": ".gs"}  # by the suffix of their files
# The corrected versions that a correction can be scored against.
REFERENCES = {DEMO: str(ROOT / "resources" / "demo_corrected"), "dekker-original": "dekker"}
LIST_SUFFIX = ".characters"

# The lists are fetched apart from the texts, so that editing one does not rerun the model's pass.
Part = Literal["texts", "characters"]


def pinned_files(corpus: str, part: Part) -> dict[str, str]:
    """The SHA-256 of each file of a public corpus, by its path on the download host."""
    lines = (ROOT / "resources" / "downloads.sha256").read_text().splitlines()
    suffix = PUBLIC_CORPORA[corpus] if part == "texts" else LIST_SUFFIX
    return {path: digest for digest, path in map(str.split, lines) if path.endswith(suffix)}


def local_path(corpus: str) -> Path:
    return ROOT / "resources" / "demo" if corpus == DEMO else Path(corpus).expanduser()


def local_files(corpus: str, part: Part) -> dict[str, Path]:
    """A local corpus's files, by the name that each gets in the study's copy."""
    texts = find_conll_files(local_path(corpus))
    if part == "texts":
        return {f"{file.stem}.conll": file for file in texts}
    lists = (file.with_suffix(LIST_SUFFIX) for file in texts)
    return {file.name: file for file in lists if file.is_file()}


def corpus_checksums(corpus: str, part: Part) -> dict[str, str]:
    if corpus in PUBLIC_CORPORA:
        return {PurePosixPath(path).name: sha for path, sha in pinned_files(corpus, part).items()}
    return {name: checksum(file) for name, file in local_files(corpus, part).items()}


def fetch_corpus(corpus: str, part: Part, folder: Path, mirror: str | None) -> None:
    folder.mkdir()
    if corpus in PUBLIC_CORPORA:
        download_files(pinned_files(corpus, part), folder, mirror)
    else:
        for name, file in local_files(corpus, part).items():
            shutil.copyfile(file, folder / name)


def book_groups(corpus: str) -> dict[str, str]:
    """The original corpus keeps its books in two folders, Old and New."""
    paths = map(PurePosixPath, pinned_files(corpus, "texts")) if corpus == "dekker-original" else ()
    return {path.stem: path.parent.name for path in paths}


def encoder_identity(encoder: str) -> str | dict[str, str]:
    """A hub model is known by its name, and a folder by its contents, wherever it lies."""
    folder = Path(encoder).expanduser()
    if not folder.is_dir():
        return encoder
    return {file.name: checksum(file) for file in sorted(folder.glob("[!.]*")) if file.is_file()}
