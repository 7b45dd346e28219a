"""Reads and writes one CoNLL file: a token a line, its tag in the last column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.tags import BARE, PREFIXED, to_bio
from context_ner.errors import Problems, UserError
from context_ner.files.storage import write_text
from context_ner.files.text import (
    LINE_BREAK,
    LONG_DOCUMENT,
    LONG_TOKEN,
    MAX_DOCUMENT_TOKENS,
    MAX_TOKEN_CHARACTERS,
    read_lines,
)

METADATA = re.compile(r"# +[\w.-]+ *[:=]( |$)")
POS_PLACEHOLDERS = {"_", "-", "-X-"}
DOCUMENT_START = "-DOCSTART-"

Fault = tuple[int, str]  # a line, and what is wrong with it


@dataclass(frozen=True)
class Row:
    line: int
    columns: list[str]

    @property
    def tag(self) -> str:
        return self.columns[-1]


def read_conll(path: Path, with_tags: bool = True) -> list[Document]:
    """The file's documents. One without blank lines comes back as a single long sentence.

    Without tags, only the first column is read, and every tag is O.
    """
    documents = _group_rows(path, read_lines(path))
    rows = [row for document in documents for sentence in document for row in sentence]
    if faults := _find_faults(rows, with_tags):
        raise Problems([f"{path}:{line}: {cause}" for line, cause in faults])
    has_pos = any(len(row.columns) > 2 and row.columns[1] not in POS_PLACEHOLDERS for row in rows)
    return [
        Document(
            path.stem if len(documents) == 1 else f"{path.stem}-{number}",
            tuple(_to_sentence(sentence, with_tags, has_pos) for sentence in document),
        )
        for number, document in enumerate(documents, start=1)
    ]


def looks_like_conll(text: str) -> bool:
    """Most of its first lines end in a tag."""
    lines = filter(None, map(_split_columns, LINE_BREAK.split(text[:100_000])))
    tagged = [len(row) > 1 and _is_plainly_a_tag(row[-1]) for row in islice(lines, 200)]
    return 2 * sum(tagged) > len(tagged)


def write_conll(path: Path, *documents: Document) -> None:
    blocks = []
    for document in documents:
        blocks += [f"{DOCUMENT_START}\tO\n"] * (len(documents) > 1)
        for sentence in document.sentences:
            columns = filter(None, (sentence.tokens, sentence.pos, sentence.tags))
            blocks.append("".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)))
    write_text(path, "\n".join(blocks))


def _group_rows(path: Path, lines: list[str]) -> list[list[list[Row]]]:
    documents: list[list[list[Row]]] = [[[]]]
    tokens = 0
    for number, line in enumerate(lines, start=1):
        # A byte-order mark opens a line wherever files were joined with cat.
        columns = _split_columns(line.removeprefix("\ufeff"))
        if not line.strip():
            documents[-1].append([])
        elif columns[:1] == [DOCUMENT_START]:
            documents.append([[]])
            tokens = 0
        elif columns and not _is_comment(columns):
            documents[-1][-1].append(Row(number, columns))
            if (tokens := tokens + 1) > MAX_DOCUMENT_TOKENS:
                raise UserError(f"{path}:{number}: {LONG_DOCUMENT}")
    return [list(filter(None, document)) for document in documents if any(document)]


def _split_columns(line: str) -> list[str]:
    # Only ASCII blanks part columns, and where tabs do, a token may hold spaces.
    line = line.rstrip().lstrip(" \t")
    return list(filter(None, re.split(r" *\t[ \t]*" if "\t" in line else " +", line)))


def _is_comment(columns: list[str]) -> bool:
    line, last = " ".join(columns), columns[-1]
    ends_in_tag = _is_plainly_a_tag(last) or (len(columns) == 2 and last.isupper())
    return bool(METADATA.match(line)) or (line.startswith("# ") and not ends_in_tag)


def _is_plainly_a_tag(column: str) -> bool:
    return column == "O" or bool(PREFIXED.fullmatch(column))


def _find_faults(rows: Sequence[Row], with_tags: bool) -> list[Fault]:
    """A fault of the whole file is told once. Otherwise each faulty line is told, once."""
    if not rows:
        return [(1, "the file holds no tokens.")]
    widths = Counter(len(row.columns) for row in rows if len(row.columns) > 1 or not with_tags)
    if not widths:
        return [_no_tag(rows[0])]
    width = widths.most_common(1)[0][0]
    regular = [row for row in rows if len(row.columns) == width]
    is_numbered = len(regular) > 1 and all(row.columns[0].isdigit() for row in regular)
    if is_numbered and width > (2 if with_tags else 1):
        return [(regular[0].line, "the first column holds only numbers. It must hold the token.")]
    faults = dict(_tag_faults(regular)) if with_tags else {}
    for row in rows:
        if len(row.columns[0]) > MAX_TOKEN_CHARACTERS:
            faults[row.line] = LONG_TOKEN
        elif len(row.columns) == 1 and with_tags:
            faults.update([_no_tag(row)])
        elif len(row.columns) != width:
            faults[row.line] = (
                f"{len(row.columns)} columns, where most lines have {width}. "
                "If a token holds a space, part the columns with tabs."
            )
    return sorted(faults.items())


def _no_tag(row: Row) -> Fault:
    advice = "A line holds a token and its tag, parted by a space or a tab."
    return row.line, f"{row.tag[:40]!r} has no tag. {advice}"


def _tag_faults(rows: Sequence[Row]) -> Iterator[Fault]:
    tags = {row.tag for row in rows}
    prefixed = set(filter(PREFIXED.fullmatch, tags))
    # Bare types are believed only beside O, or else any two columns of words would pass.
    bare = {tag for tag in tags if BARE.fullmatch(tag) and ("O" in tags or tag.isupper())}
    valid = {"O"} | (prefixed or bare)
    advice = "The last column must hold O or a tag such as B-PER or I-PER."
    for row in rows if tags & valid else rows[:1]:
        if row.tag not in valid:
            yield row.line, f"{row.tag[:40]!r} is not a tag. {advice}"
    advice = "Keep one layer of entity tags, in the last column."
    layered = (row for row in rows if len(row.columns) > 2 and PREFIXED.fullmatch(row.columns[1]))
    for row in islice(layered, 1):
        cause = f"the second column holds the tag {row.columns[1]}, but is read as parts of speech."
        yield row.line, f"{cause} {advice}"


def _to_sentence(rows: list[Row], with_tags: bool, has_pos: bool) -> Sentence:
    return Sentence(
        tokens=tuple(row.columns[0] for row in rows),
        tags=tuple(to_bio(row.tag) if with_tags else "O" for row in rows),
        pos=tuple(row.columns[1] for row in rows) if has_pos else (),
    )
