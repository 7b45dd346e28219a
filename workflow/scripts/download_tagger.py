from pathlib import Path

from context_ner.corpus.parts_of_speech import fetch_tagger, lacks_parts_of_speech
from context_ner.corpus.reading import read_corpus
from context_ner.files.storage import atomic
from context_ner.runner import keys
from context_ner.runner.job import run_job


def key(corpus: Path) -> Path | None:
    is_needed = any(map(lacks_parts_of_speech, read_corpus(corpus)))
    return keys.of_download("tagger") if is_needed else None


def main(corpus: Path, mirror: str | None, folder: Path) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        if key(corpus):
            fetch_tagger(scratch, mirror)


if __name__ == "__main__":
    run_job(main, key=key)
