"""The four files that are written for a tagged book."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from context_ner.corpus.conll import write_conll
from context_ner.files.html import render
from context_ner.files.spreadsheets import write_spreadsheet
from context_ner.files.storage import write_text
from context_ner.tagging.books import BookText
from context_ner.tagging.mentions import Mention, tagged_documents
from context_ner.tagging.tokenising import HEADING

MENTIONS_VERSION = 1
TEMPLATE = Path(__file__).with_name("book.html.j2")


class Outputs(NamedTuple):
    conll: Path
    mentions: Path
    names: Path
    page: Path


class Name(NamedTuple):
    name: str
    type: str
    mentions: int
    confidence: float
    first: int


class Paragraph(NamedTuple):
    start: int
    runs: list[str | Mention]
    heading: str | None


def outputs_for(file: Path, folder: Path) -> Outputs:
    suffixes = (".conll", ".jsonl", ".names.csv", ".html")
    return Outputs(*(folder / f"{file.stem}{suffix}" for suffix in suffixes))


def write_outputs(
    outputs: Outputs, book: BookText, mentions: Sequence[Mention], method: str
) -> None:
    names = _by_frequency(mentions)
    page = render(
        TEMPLATE,
        title=outputs.page.stem,
        method=method,
        types=Counter(mention.type for mention in mentions).most_common(),
        names=names,
        paragraphs=list(_paragraphs(book, mentions)),
    )
    records = ({**asdict(mention), "version": MENTIONS_VERSION} for mention in mentions)
    try:
        write_conll(outputs.conll, *tagged_documents(book, mentions))
        write_text(outputs.mentions, "".join(f"{json.dumps(record)}\n" for record in records))
        write_spreadsheet(outputs.names, ",".join(Name._fields), names)
        write_text(outputs.page, page)
    except BaseException:
        # None of them was there before, and some of them would block the next attempt.
        for path in outputs:
            path.unlink(missing_ok=True)
        raise


def _by_frequency(mentions: Sequence[Mention]) -> list[Name]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.name, mention.type].append(mention)
    names = [
        Name(*key, len(group), round(fmean(m.confidence for m in group), 3), group[0].start)
        for key, group in groups.items()
    ]
    return sorted(names, key=lambda name: -name.mentions)


def _paragraphs(book: BookText, mentions: Sequence[Mention]) -> Iterator[Paragraph]:
    pending = deque(mentions)
    for start, end in book.paragraphs:
        runs: list[str | Mention] = []
        position = start
        while pending and pending[0].start < end:
            mention = pending.popleft()
            runs += [book.text[position : mention.start], mention]
            position = mention.end
        heading = HEADING.fullmatch(book.text[start:end].strip())
        yield Paragraph(start, [*runs, book.text[position:end]], heading[0] if heading else None)
