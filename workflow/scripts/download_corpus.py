"""Downloads one part of a corpus, or copies that part from the user's files.

The part is `corpus` (the labelled documents), `characters` (the lists of each book's characters) or
`reference` (a corrected version of the corpus, against which corrections are scored).
"""

from typing import Any

from context_ner.corpus.options import Reading
from context_ner.runner.job import run_step
from context_ner.steps.downloads import CorpusDownload
from context_ner.steps.step import Identified


def describe(
    source: dict[str, Any], contents: dict[str, str], reading: Reading, mirror: str | None
) -> CorpusDownload:
    return CorpusDownload(
        Identified((source["corpus"], source["part"]), contents),
        test_corpus=source["test_corpus"],
        dev_corpus=source["dev_corpus"],
        join_chapters=source["join_chapters"],
        reading=reading,
        mirror=mirror,
    )


if __name__ == "__main__":
    run_step(describe)
