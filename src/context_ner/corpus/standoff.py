"""Reads corpora in the PubTator and brat formats.

Both are standoff formats: they keep the text as it is, and list each entity on a separate line,
with its character offsets. That line also quotes the entity's words.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from context_ner.corpus.documents import Document, named_after
from context_ner.corpus.marked_text import MarkedSpan, MarkedText, is_as_quoted, tag_texts
from context_ner.errors import UserError
from context_ner.files.text import LONG_DOCUMENT, MAX_DOCUMENT_TOKENS, read_lines, read_text

BRAT_SUFFIX = ".ann"
PUBTATOR_TEXT = re.compile(r"(?P<id>[^\s|]+)\|(?P<part>[ta])\|(?P<text>.*)", re.DOTALL)
PUBTATOR_MENTION = re.compile(
    r"(?P<id>\S+)\t(?P<start>\d+)\t(?P<end>\d+)\t(?P<quote>[^\t]*)\t(?P<type>[^\t]*\S)(\t.*)?"
)
PUBTATOR_RELATION = re.compile(r"\S+\t[^\d\t][^\t]*\t[^\t]+\t[^\t]+.*")
BRAT_MENTION = re.compile(r"T\S*\t(?P<type>\S+) (?P<parts>\d+ \d+(; ?\d+ \d+)*)(\t(?P<quote>.*))?")
BRAT_OTHER = re.compile(r"[REAMN#*]\S*\t.*")  # Relations, events, attributes and notes are skipped.


def is_pubtator(lines: Sequence[str]) -> bool:
    first = next(filter(str.strip, lines), "")
    return bool((match := PUBTATOR_TEXT.fullmatch(first)) and match["part"] == "t")


def read_pubtator(path: Path, lines: Sequence[str]) -> list[Document]:
    """Return one document for each abstract, with the title as the document's first sentence."""
    return _documents(path, [marked for _, marked in pubtator_abstracts(str(path), lines)])


def pubtator_abstracts(source: str, lines: Sequence[str]) -> list[tuple[str, MarkedText]]:
    """Return the id and the text of each abstract. `source` names the file in messages."""
    abstracts: list[list[tuple[str, str]]] = []
    for number, line in enumerate(lines, start=1):
        # If files were joined with `cat`, a byte-order mark may begin a line in the middle of the
        # file.
        line = line.removeprefix("\ufeff")
        if is_pubtator([line]):
            abstracts.append([])
        if line.strip():
            abstracts[-1].append((f"{source}:{number}", line))
    return [(own[0][1].partition("|")[0], _abstract(own)) for own in abstracts]


def _abstract(lines: Sequence[tuple[str, str]]) -> MarkedText:
    """Parse the lines of one PubTator abstract.

    Each item of `lines` is a pair of a location for error messages ("file:line") and the line's
    text.
    """
    parts, marks = [], []
    own_id = lines[0][1].partition("|")[0]
    for where, line in lines:
        if match := PUBTATOR_TEXT.fullmatch(line):
            parts.append(match["text"])
        elif match := PUBTATOR_MENTION.fullmatch(line.rstrip()):
            start, end, kind = int(match["start"]), int(match["end"]), match["type"]
            marks.append(MarkedSpan(start, end, "_".join(kind.split()), where, match["quote"]))
        elif not PUBTATOR_RELATION.fullmatch(line):
            raise UserError(
                f"{where}: this line is not PubTator. A mention has an id, a start, an end, its "
                "words and its type, with tabs between them."
            )
        if match and match["id"] != own_id:
            raise UserError(
                f"{where}: the id is {match['id']}, under the title of {own_id}. "
                "Correct the id, or move the line under the title that has its id."
            )
    # The offsets may or may not count spaces at the end of the title.
    forms = " ".join(parts), " ".join(map(str.rstrip, parts))
    breaks = [len(parts[0].rstrip())]
    return MarkedText(_best_fitting(forms, marks), marks, lines[0][0], breaks=breaks)


def _best_fitting(texts: Iterable[str], marks: Sequence[MarkedSpan]) -> str:
    """Return the version of a text that agrees with the offsets of the most spans.

    A span agrees if the text at its offsets has the words that the span quotes. In a tie, the
    earliest version in `texts` is returned.
    """
    return max(texts, key=lambda text: sum(is_as_quoted(mark, text) for mark in marks))


def text_file_of(annotations: Path) -> Path:
    """Return the path of the text that a brat .ann file annotates."""
    return annotations.with_suffix(".txt")


def read_brat(path: Path) -> list[Document]:
    """Read one .ann file, together with the .txt file of the same name."""
    if not (text_file := text_file_of(path)).is_file():
        raise UserError(f"{path}:1: brat's annotations need their text, {text_file}.")
    marks, discontinuous = [], 0
    for number, line in enumerate(read_lines(path), start=1):
        if match := BRAT_MENTION.fullmatch(line.rstrip()):
            parts = [tuple(map(int, part.split())) for part in match["parts"].split(";")]
            # brat splits a span into parts at a line break, even if the entity is continuous. So a
            # gap of up to two characters between the parts is ignored.
            if any(not 0 <= start - end <= 2 for (_, end), (start, _) in pairwise(parts)):
                discontinuous += 1
            else:
                where = f"{path}:{number}"
                marks.append(
                    MarkedSpan(parts[0][0], parts[-1][1], match["type"], where, match["quote"])
                )
        elif line.strip() and not BRAT_OTHER.fullmatch(line):
            raise UserError(
                f"{path}:{number}: this line is not brat's. An entity is written as T1, a tab, "
                "its type, start and end, a tab, and its words."
            )
    text = _best_fitting(_as_it_may_have_been_saved(read_text(text_file)), marks)
    marked = MarkedText(text, marks, f"{text_file}:1", discontinuous=discontinuous)
    return _documents(path, [marked])


def _as_it_may_have_been_saved(text: str) -> Iterator[str]:
    """Yield a text with each kind of line ending, and with and without a byte-order mark.

    Line endings and a byte-order mark count towards the offsets. An editor or git may have changed
    these characters since the text was annotated.
    """
    unix = text.replace("\r\n", "\n")
    for each in dict.fromkeys([text, unix, unix.replace("\n", "\r\n")]):
        yield from (each, f"\ufeff{each}")


def _documents(path: Path, texts: Sequence[MarkedText]) -> list[Document]:
    tagged = tag_texts(texts)
    for marked, each in zip(texts, tagged, strict=True):
        if not each.sentences:
            raise UserError(f"{marked.where}: the text holds no tokens.")
        if sum(len(sentence.tokens) for sentence in each.sentences) > MAX_DOCUMENT_TOKENS:
            raise UserError(f"{marked.where}: {LONG_DOCUMENT}")
    documents = named_after(path, [each.sentences for each in tagged], is_split=True)
    return [replace(d, adjusted=each.adjusted) for d, each in zip(documents, tagged, strict=True)]
