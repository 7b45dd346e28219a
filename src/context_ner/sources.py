"""The files behind the `corpus` and `encoder` settings."""

from pathlib import Path, PurePosixPath

from context_ner.bundle import ROOT
from context_ner.corpus import character_list_of, find_conll_files
from context_ner.storage import checksum

DEMO = "demo"
DEKKER = "dekker"


def dekker_checksums() -> dict[str, str]:
    """The SHA-256 of each file, by its path on the download host."""
    lines = (ROOT / "resources" / "dekker.sha256").read_text().splitlines()
    return {path: digest for digest, path in map(str.split, lines)}


def local_path(corpus: str) -> Path:
    return ROOT / "resources" / "demo" if corpus == DEMO else Path(corpus).expanduser()


def local_files(corpus: str) -> dict[str, Path]:
    """A local corpus's files, by the name that each gets in the study's copy."""
    files = {}
    for file in find_conll_files(local_path(corpus)):
        files[f"{file.stem}.conll"] = file
        if character_list_of(file).is_file():
            files[f"{file.stem}.characters"] = character_list_of(file)
    return files


def corpus_checksums(corpus: str) -> dict[str, str]:
    if corpus == DEKKER:
        return {PurePosixPath(path).name: digest for path, digest in dekker_checksums().items()}
    return {name: checksum(file) for name, file in local_files(corpus).items()}


def encoder_identity(encoder: str) -> str | dict[str, str]:
    """A hub model is known by its name, and a folder by its contents, wherever it lies."""
    folder = Path(encoder).expanduser()
    if not folder.is_dir():
        return encoder
    return {file.name: checksum(file) for file in sorted(folder.glob("[!.]*")) if file.is_file()}
