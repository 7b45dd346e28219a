"""Adds parts of speech to the documents.

The heuristic `samenoun` needs them, because it picks context sentences that share a noun with the
sentence being tagged.
"""

from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.parts_of_speech import with_parts_of_speech
from context_ner.runner.job import run_job


def main(documents: Path, tagger: Path, tagged: Path) -> None:
    DOCUMENTS.write(tagged, with_parts_of_speech(DOCUMENTS.read(documents), tagger))


if __name__ == "__main__":
    run_job(main)
