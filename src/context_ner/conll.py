"""Reads and writes one CoNLL file: a token a line, its tag in the last column."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from context_ner.documents import Document, Sentence
from context_ner.errors import UserError
from context_ner.storage import write_text
from context_ner.tags import BARE, PREFIXED, to_bio
from context_ner.text_files import read_lines

METADATA = re.compile(r"# +[\w.-]+ *[:=]( |$)")
POS_PLACEHOLDERS = {"_", "-", "-X-"}


@dataclass(frozen=True)
class Row:
    line: int
    columns: list[str]

    @property
    def tag(self) -> str:
        return self.columns[-1]


def read_conll(path: Path) -> list[Document]:
    """The file's documents. One without blank lines comes back as a single long sentence."""
    documents = _group_rows(read_lines(path))
    rows = [row for document in documents for sentence in document for row in sentence]
    if not rows:
        raise UserError(f"{path}:1: the file holds no tokens.")
    _check_columns(path, rows)
    _check_tags(path, rows)
    has_pos = any(len(row.columns) > 2 and row.columns[1] not in POS_PLACEHOLDERS for row in rows)
    return [
        Document(
            path.stem if len(documents) == 1 else f"{path.stem}-{number}",
            tuple(_to_sentence(sentence, has_pos) for sentence in document),
        )
        for number, document in enumerate(documents, start=1)
    ]


def write_conll(path: Path, document: Document) -> None:
    blocks = []
    for sentence in document.sentences:
        columns = filter(None, (sentence.tokens, sentence.pos, sentence.tags))
        blocks.append("".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)))
    write_text(path, "\n".join(blocks))


def _group_rows(lines: list[str]) -> list[list[list[Row]]]:
    documents: list[list[list[Row]]] = [[[]]]
    for number, line in enumerate(lines, start=1):
        # A byte-order mark opens a line wherever files were joined with cat.
        columns = _split_columns(line.removeprefix("\ufeff"))
        if not line.strip():
            documents[-1].append([])
        elif columns[:1] == ["-DOCSTART-"]:
            documents.append([[]])
        elif columns and not _is_comment(columns):
            documents[-1][-1].append(Row(number, columns))
    return [list(filter(None, document)) for document in documents if any(document)]


def _split_columns(line: str) -> list[str]:
    # Only ASCII blanks part columns, and where tabs do, a token may hold spaces.
    line = line.rstrip().lstrip(" \t")
    return list(filter(None, re.split(r" *\t[ \t]*" if "\t" in line else " +", line)))


def _is_comment(columns: list[str]) -> bool:
    line, last = " ".join(columns), columns[-1]
    ends_in_tag = last == "O" or PREFIXED.fullmatch(last) or (len(columns) == 2 and last.isupper())
    return bool(METADATA.match(line)) or (line.startswith("# ") and not ends_in_tag)


def _check_columns(path: Path, rows: list[Row]) -> None:
    width = Counter(len(row.columns) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.columns) == 1:
            raise UserError(
                f"{path}:{row.line}: {row.tag[:40]!r} has no tag. "
                "A line holds a token and its tag, parted by a space or a tab."
            )
    for row in rows:
        if len(row.columns) != width:
            raise UserError(
                f"{path}:{row.line}: {len(row.columns)} columns, where most lines have {width}. "
                "If a token holds a space, part the columns with tabs."
            )
    for row in rows:
        if width > 2 and PREFIXED.fullmatch(row.columns[1]):
            raise UserError(
                f"{path}:{row.line}: the second column holds the tag {row.columns[1]}, but is read "
                "as parts of speech. Keep one layer of entity tags, in the last column."
            )
    if width > 2 and len(rows) > 1 and all(row.columns[0].isdigit() for row in rows):
        raise UserError(
            f"{path}:{rows[0].line}: the first column holds only numbers. It must hold the token."
        )


def _check_tags(path: Path, rows: list[Row]) -> None:
    tags = {row.tag for row in rows}
    prefixed = set(filter(PREFIXED.fullmatch, tags))
    # Bare types are believed only beside O, or else any two columns of words would pass.
    bare = {tag for tag in tags if BARE.fullmatch(tag) and ("O" in tags or tag.isupper())}
    valid = {"O"} | (prefixed or bare)
    for row in rows:
        if row.tag not in valid:
            raise UserError(
                f"{path}:{row.line}: {row.tag[:40]!r} is not a tag. "
                "The last column must hold O or a tag such as B-PER or I-PER."
            )


def _to_sentence(rows: list[Row], has_pos: bool) -> Sentence:
    return Sentence(
        tokens=tuple(row.columns[0] for row in rows),
        tags=tuple(to_bio(row.tag) for row in rows),
        pos=tuple(row.columns[1] for row in rows) if has_pos else (),
    )
