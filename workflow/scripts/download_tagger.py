from pathlib import Path

from context_ner.corpus.parts_of_speech import fetch_tagger, lacks_parts_of_speech
from context_ner.corpus.reading import read_corpus
from context_ner.files.storage import atomic


def main(corpus: Path, mirror: str | None, folder: Path) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        if any(map(lacks_parts_of_speech, read_corpus(corpus))):
            fetch_tagger(scratch, mirror)
