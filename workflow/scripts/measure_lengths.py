"""Counts the sentences of each document."""

from pathlib import Path

import pandas as pd

from context_ner.corpus.documents import DOCUMENTS
from context_ner.files.tables import write_table
from context_ner.runner.job import run_job


def main(documents: Path, lengths: Path) -> None:
    rows = [(document.name, len(document.sentences)) for document in DOCUMENTS.read(documents)]
    write_table(lengths, pd.DataFrame(rows, columns=["document", "sentences"]))


if __name__ == "__main__":
    run_job(main)
