from pathlib import Path

from context_ner.corpus.options import Reading
from context_ner.corpus.sources import Part, fetch_corpus
from context_ner.files.storage import atomic


def main(
    corpus: str,
    part: Part,
    test_corpus: str | None,
    join_chapters: bool,
    reading: Reading,
    mirror: str | None,
    folder: Path,
) -> None:
    with atomic(folder) as scratch:
        fetch_corpus(corpus, part, scratch, mirror, test_corpus, join_chapters, reading)
