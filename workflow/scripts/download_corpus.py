from pathlib import Path
from typing import Any

from context_ner.corpus.options import Reading
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import fetch_corpus
from context_ner.files.storage import atomic
from context_ner.runner import keys
from context_ner.runner.job import run_job


def key(source: dict[str, Any], contents: dict[str, str]) -> Path | None:
    return keys.entry("download", contents) if source["corpus"] in PUBLIC_CORPORA else None


def main(source: dict[str, Any], reading: Reading, mirror: str | None, folder: Path) -> None:
    with atomic(folder) as scratch:
        fetch_corpus(**source, folder=scratch, mirror=mirror, reading=reading)


if __name__ == "__main__":
    run_job(main, key=key)
