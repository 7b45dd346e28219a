"""Flags as a table for people to read."""

import csv
from collections.abc import Iterable
from pathlib import Path

from context_ner.documents import Document
from context_ner.flags import Flag
from context_ner.storage import atomic

CONTEXT_WORDS = 8


def write_flag_table(path: Path, flags: Iterable[Flag], documents: Iterable[Document]) -> None:
    by_name = {document.name: document for document in documents}
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["book", "rule", "before", "mention", "after", "proposed"])
        for flag in flags:
            tokens = by_name[flag.document].sentences[flag.sentence].tokens
            before = " ".join(tokens[max(0, flag.start - CONTEXT_WORDS) : flag.start])
            mention = " ".join(tokens[flag.start : flag.end])
            after = " ".join(tokens[flag.end : flag.end + CONTEXT_WORDS])
            cells = [flag.document, flag.rule, before, mention, after, flag.proposed]
            table.writerow(map(_never_a_formula, cells))


def _never_a_formula(text: str) -> str:
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
