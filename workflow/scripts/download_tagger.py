"""Downloads NLTK's part-of-speech tagger, unless the corpus has its own parts of speech."""

from pathlib import Path

from context_ner.corpus.parts_of_speech import lacks_parts_of_speech
from context_ner.corpus.reading import read_corpus
from context_ner.runner.job import run_step
from context_ner.steps.downloads import TaggerDownload


def describe(corpus: Path, mirror: str | None) -> TaggerDownload:
    return TaggerDownload(any(map(lacks_parts_of_speech, read_corpus(corpus))), mirror)


if __name__ == "__main__":
    run_step(describe)
