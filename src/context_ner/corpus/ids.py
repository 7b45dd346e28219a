"""Splits a CoNLL file into sentences and documents by its columns of ids.

Some files give a sentence id or a document id on each row, instead of separating the sentences with
blank lines.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, pairwise
from pathlib import Path

from context_ner.corpus.columns import IN_A_HEADER, ColumnLine, Columns, stands_in_runs
from context_ner.errors import UserError

Grouped = list[list[list[ColumnLine]]]  # A file's rows, grouped by document and then by sentence.


def fill_down_ids(header: ColumnLine, rows: Sequence[ColumnLine]) -> None:
    """Copy each sentence's id to all its rows, since some tables give it only in the first row."""
    if re.fullmatch(IN_A_HEADER["sentence"], header.cells[0].lower()):
        for above, row in pairwise(rows):
            if row.text.startswith("\t") and len(row.cells) == len(header.cells) - 1:
                row.cells.insert(0, above.cells[0])


def refuse_resumed_documents(ids: Iterable[tuple[str, str | None]]) -> None:
    """Refuse a file in which a document resumes after the rows of another document.

    `ids` holds each row's location ("file:line") and its document id.

    There is no safe way to read such a file. If each piece of the document became a separate
    document, one book could end up in both the training set and the test set. If the pieces were
    joined, the context would come from sentences whose true order is unknown.
    """
    started: dict[str | None, str] = {}
    for name, stretch in groupby(ids, key=lambda row: row[1]):
        where = next(stretch)[0]
        if name is None:
            continue
        first = started.setdefault(name, where)
        if first != where:
            raise UserError(
                f"{where}: the document {name[:40]} goes on here, after another one. It began at "
                f"{first}. Put each document's sentences together and in their order. If these are "
                "two documents, give them different ids."
            )


def split_by_ids(path: Path, documents: Grouped, columns: Columns) -> Grouped:
    """Regroup the rows into the documents and sentences that the id columns mark."""
    if (by := columns.document) is not None:
        rows = (row for document in documents for sentence in document for row in sentence)
        refuse_resumed_documents((f"{path}:{row.line}", row.cells[by]) for row in rows)
        documents = [
            list(sentences)
            for document in documents
            for _, sentences in groupby(
                (run for rows in document for run in _runs([rows], by)),
                key=lambda rows: rows[0].cells[by],
            )
        ]
    if columns.sentence is not None:
        return [_runs(document, columns.sentence) for document in documents]
    if any(len(document) > 1 for document in documents):
        return documents
    return [_by_unnamed_ids(rows, range(columns.token)) for [rows] in documents]


def _runs(sentences: Iterable[list[ColumnLine]], column: int) -> list[list[ColumnLine]]:
    """Group consecutive rows that have the same value in `column`."""
    return [list(run) for _, run in groupby(chain(*sentences), key=lambda row: row.cells[column])]


def _by_unnamed_ids(rows: list[ColumnLine], columns: Iterable[int]) -> list[list[ColumnLine]]:
    """Split rows into sentences wherever an id changes or the numbering of the tokens restarts."""
    starts = {0, len(rows)}
    for index in columns:
        column = [row.cells[index] for row in rows]
        pairs = enumerate(pairwise(column), start=1)
        if stands_in_runs(column):
            starts.update(n for n, (a, b) in pairs if a != b)
        elif column[0] in ("0", "1"):
            starts.update(n for n, (_, b) in pairs if b == column[0])
    return [rows[start:end] for start, end in pairwise(sorted(starts))]
