"""Reads and writes one CoNLL file: a token a line, with its tag in another column."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from context_ner.corpus.columns import Columns, Row, find_columns, has_header
from context_ner.corpus.documents import Document, Sentence, named_after
from context_ner.corpus.line_errors import refuse_faulty_rows, refuse_long_documents
from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.tags import all_to_bio, is_plainly_a_tag, name_of_tag
from context_ner.files.storage import write_text
from context_ner.files.text import LINE_BREAK, read_lines

METADATA = re.compile(r"# +[\w.:-]+ *[:=]( |$)")
DOCUMENT_START = "-DOCSTART-"
# The second form is CoNLL-U's, and the third HIPE's.
OPENS_A_DOCUMENT = re.compile(
    rf"[\ufeff \t]*({DOCUMENT_START}(\s|$)|# *newdoc([ _]id\b|\s*$)|# *(\S+:)?doc(ument)?_id *[:=])"
)


def read_conll(
    path: Path, with_tags: bool = True, reading: Reading = DEFAULT_READING
) -> list[Document]:
    """The file's documents. One without blank lines comes back as a single long sentence.

    Without tags, only the tokens are read, and every tag is O.
    """
    lines = read_lines(path)
    refuse_long_documents(path, lines, OPENS_A_DOCUMENT)
    header, documents = _group_rows(lines, has_header(reading))
    rows = [row for document in documents for sentence in document for row in sentence]
    columns = find_columns(path, header, rows, reading, with_tags)
    if reading.tag_names and columns.tag is not None:
        for row in (row for row in rows if len(row.cells) == columns.width):
            row.cells[columns.tag] = name_of_tag(row.cells[columns.tag], reading.tag_names)
    refuse_faulty_rows(path, rows, columns)
    return named_after(path, [[_to_sentence(s, columns) for s in each] for each in documents])


def looks_like_conll(text: str) -> bool:
    """Most of its first lines end in a tag."""
    lines = filter(None, map(_split_cells, LINE_BREAK.split(text[:100_000])))
    tagged = [len(row) > 1 and is_plainly_a_tag(row[-1]) for row in islice(lines, 200)]
    return 2 * sum(tagged) > len(tagged)


def write_conll(path: Path, *documents: Document) -> None:
    blocks = []
    for document in documents:
        blocks += [f"{DOCUMENT_START}\tO\n"] * (len(documents) > 1)
        for sentence in document.sentences:
            columns = filter(None, (sentence.tokens, sentence.pos, sentence.tags))
            blocks.append("".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)))
    write_text(path, "\n".join(blocks))


def _group_rows(lines: list[str], with_header: bool) -> tuple[Row | None, list[list[list[Row]]]]:
    """The header, and the other rows by document and sentence."""
    header = None
    documents: list[list[list[Row]]] = [[[]]]
    for number, line in enumerate(lines, start=1):
        # A byte-order mark opens a line wherever files were joined with cat.
        cells = _split_cells(line := line.removeprefix("\ufeff"))
        if not line.strip():
            documents[-1].append([])
        elif OPENS_A_DOCUMENT.match(line):
            documents.append([[]])
        elif cells and not _is_comment(line, cells):
            row = Row(number, line, cells)
            header = header or (row if with_header else None)
            if not header or cells != header.cells:
                documents[-1][-1].append(row)
    return header, [list(filter(None, document)) for document in documents if any(document)]


def _split_cells(line: str) -> list[str]:
    # Only ASCII blanks separate columns, and where tabs do, a token may hold spaces.
    line = line.rstrip().lstrip(" \t")
    return list(filter(None, re.split(r" *\t[ \t]*" if "\t" in line else " +", line)))


def _is_comment(line: str, cells: list[str]) -> bool:
    if not cells[0].startswith("#"):
        return False
    text, last = " ".join(cells), cells[-1]
    ends_in_tag = is_plainly_a_tag(last) or (len(cells) == 2 and (last.isupper() or last.isdigit()))
    if cells[0] == "#" and "\t" in line and any(map(is_plainly_a_tag, cells)):
        return False
    return bool(METADATA.match(text)) or (text.startswith("# ") and not ends_in_tag)


def _to_sentence(rows: Sequence[Row], columns: Columns) -> Sentence:
    def column(index: int) -> tuple[str, ...]:
        return tuple(row.cells[index] for row in rows)

    return Sentence(
        tokens=column(columns.token),
        tags=("O",) * len(rows) if columns.tag is None else all_to_bio(column(columns.tag)),
        pos=() if columns.pos is None else column(columns.pos),
    )
