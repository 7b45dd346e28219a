"""Reads and writes one CoNLL file: a token a line, with its tag in another column."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from context_ner.corpus import conllu
from context_ner.corpus.columns import ColumnLine, Columns, find_columns, is_header
from context_ner.corpus.documents import Document, Sentence, named_after
from context_ner.corpus.ids import Grouped, fill_down_ids, refuse_resumed_documents, split_by_ids
from context_ner.corpus.line_errors import refuse_faulty_rows, refuse_long_documents
from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.other_formats import refuse_other_formats
from context_ner.corpus.sentences import without_blank_tokens
from context_ner.corpus.tags import (
    PREFIXES,
    all_to_bio,
    in_usual_spelling,
    is_plainly_a_tag,
    name_of_tag,
)
from context_ner.files.storage import write_text
from context_ner.files.text import LINE_BREAK, read_lines

METADATA = re.compile(r"# +[\w.:-]+ *[:=]( |$)")
DOCUMENT_START = "-DOCSTART-"
# The second form is CoNLL-U's, and the third HIPE's.
OPENS_A_DOCUMENT = re.compile(
    rf"[\ufeff \t]*({DOCUMENT_START}(\s|$)|# *newdoc([ _]id\b|\s*$)|# *(\S+:)?doc(ument)?_id *[:=])"
)
DOCUMENT_ID = re.compile(r"[:=]\s*(\S.*?)\s*$")
BLANK_TOKEN = re.compile(r"[^\S\t]+\t\S+\s*")  # a space as a token, as KLUE has between words
BLANK = " "
QUOTED_TAG = re.compile(r'"(O|[A-Z]-\S+)"')
OPENS_A_SENTENCE = re.compile(r"\ufeff?# *sent(ence)?_id *[:=]")


def read_conll(
    path: Path, with_tags: bool = True, reading: Reading = DEFAULT_READING
) -> list[Document]:
    """The file's documents. One without blank lines comes back as a single long sentence.

    Without tags, only the tokens are read, and every tag is O.
    """
    return parse_conll(path, read_lines(path), with_tags, reading)


def parse_conll(path: Path, lines: list[str], with_tags: bool, reading: Reading) -> list[Document]:
    refuse_other_formats(path, lines)
    refuse_long_documents(path, lines, OPENS_A_DOCUMENT)
    documents = _group_rows(path, lines)
    _unquote(list(_rows_of(documents)))
    first, header = next(_rows_of(documents), None), None
    if first and conllu.is_conllu(first):
        if with_tags:
            conllu.unpack_tags(path, [s for each in documents for s in each], reading.tag_column)
        documents = _only(conllu.is_word, documents)
        number = reading.tag_column if (reading.tag_column or "").isdecimal() else None
        reading = replace(reading, token_column="2", tag_column=number)
    elif first and is_header(first, reading):
        header, documents = first, _only(lambda row: row.cells != first.cells, documents)
        fill_down_ids(header, list(_rows_of(documents)))
    rows = list(_rows_of(documents))
    columns = find_columns(path, header, rows, reading, with_tags)
    if columns.tag is not None:
        _spell_out_tags(
            [r.cells for r in rows if len(r.cells) == columns.width], columns.tag, reading
        )
    refuse_faulty_rows(path, rows, columns)
    documents = split_by_ids(path, documents, columns)
    is_split = columns.sentence is not None or any(map(OPENS_A_SENTENCE.match, lines))
    is_split = is_split or any(map(_ends_a_sentence, rows))
    texts = ([_to_sentence(rows, columns) for rows in each] for each in documents)
    with_words = ([sentence for sentence in text if sentence.tokens] for text in texts)
    return named_after(path, list(filter(None, with_words)), is_split)


def looks_like_conll(text: str) -> bool:
    """Most of its first lines end in a tag."""
    lines = filter(None, map(_split_cells, LINE_BREAK.split(text[:100_000])))
    tagged = [len(row) > 1 and is_plainly_a_tag(row[-1]) for row in islice(lines, 200)]
    return 2 * sum(tagged) > len(tagged)


def has_tags_in_columns(text: str) -> bool:
    """Most of its first lines, comments aside, have a tag in some column after the first."""
    lines = map(_split_cells, LINE_BREAK.split(text))
    rows = [row for row in lines if row and row[0] != "#"]
    tagged = (any(map(is_plainly_a_tag, row[1:])) or row[-1] in PREFIXES for row in rows if row[1:])
    return 2 * sum(tagged) > len(rows)


def write_conll(path: Path, *documents: Document) -> None:
    blocks = []
    for document in documents:
        blocks += [f"{DOCUMENT_START}\tO\n"] * (len(documents) > 1)
        # No blank line would show that a lone sentence is one.
        mark = "# sent_id = 1\n" * (document.is_split and len(document.sentences) == 1)
        for sentence in document.sentences:
            rows = zip(*filter(None, (sentence.tokens, sentence.pos, sentence.tags)), strict=True)
            blocks.append(mark + "".join("\t".join(row) + "\n" for row in rows))
    write_text(path, "\n".join(blocks))


def _group_rows(path: Path, lines: list[str]) -> Grouped:
    documents: Grouped = [[[]]]
    ids: list[tuple[str, str | None]] = []
    for number, line in enumerate(lines, start=1):
        # A byte-order mark opens a line wherever files were joined with cat.
        cells = _split_cells(line := line.removeprefix("\ufeff"))
        if not line.strip():
            documents[-1].append([])
        elif OPENS_A_DOCUMENT.match(line):
            named = None if DOCUMENT_START in line else DOCUMENT_ID.search(line)
            # Some files repeat a document's id above each of its sentences.
            if named and ids and ids[-1][1] == named[1]:
                documents[-1].append([])
            else:
                documents.append([[]])
            ids.append((f"{path}:{number}", named[1] if named else None))
        elif BLANK_TOKEN.fullmatch(line):
            documents[-1][-1].append(ColumnLine(number, line, [BLANK, *cells[-1:]]))
        elif cells and not _is_comment(line, cells):
            documents[-1][-1].append(row := ColumnLine(number, line, cells))
            if _ends_a_sentence(row):
                documents[-1].append([])
    refuse_resumed_documents(ids)
    return _only(bool, documents)


def _ends_a_sentence(row: ColumnLine) -> bool:
    """HIPE's files say so in their last column."""
    return len(row.cells) > 2 and "EndOfSentence" in row.cells[-1].split("|")


def _only(keeps: Callable[[ColumnLine], bool], documents: Grouped) -> Grouped:
    kept = ([list(filter(keeps, sentence)) for sentence in each] for each in documents)
    return [list(filter(None, document)) for document in kept if any(document)]


def _rows_of(documents: Grouped) -> Iterator[ColumnLine]:
    return (row for document in documents for sentence in document for row in sentence)


def _unquote(rows: Sequence[ColumnLine]) -> None:
    """R and some spreadsheets put all text in quotes, tags too."""
    if all(any(map(QUOTED_TAG.fullmatch, row.cells[1:])) for row in rows[1:]) and rows[1:]:
        for row in rows:
            row.cells[:] = (re.sub(r'^"(.+)"$', r"\1", cell) for cell in row.cells)
            row.cells[:] = (re.sub(r'["\\]"', '"', cell) for cell in row.cells)
    for row in rows:
        if '""""' in row.text:  # a quote mark, as pandas writes it
            row.cells[:] = ('"' if cell == '""""' else cell for cell in row.cells)


def _spell_out_tags(rows: Sequence[list[str]], column: int, reading: Reading) -> None:
    names = {tag: name_of_tag(tag, reading.tag_names) for tag in {row[column] for row in rows}}
    typed = in_usual_spelling(set(names.values()))
    for row in rows:
        row[column] = typed.get(name := names[row[column]], name)


def _split_cells(line: str) -> list[str]:
    # Only ASCII blanks separate columns, and where tabs do, a token may hold spaces.
    line = line.rstrip().lstrip(" \t")
    cells = (cell.strip(" ") for cell in line.split("\t")) if "\t" in line else line.split(" ")
    return list(filter(None, cells))


def _is_comment(line: str, cells: list[str]) -> bool:
    if not cells[0].startswith("#"):
        return False
    text, last = " ".join(cells), cells[-1]
    if line.startswith("## ") and len(text.split()) > 2:  # as KLUE writes its comments
        return not is_plainly_a_tag(last)
    ends_in_tag = is_plainly_a_tag(last) or (len(cells) == 2 and (last.isupper() or last.isdigit()))
    if cells[0] == "#" and "\t" in line and any(map(is_plainly_a_tag, cells)):
        return False
    return bool(METADATA.match(text)) or (text.startswith("# ") and not ends_in_tag)


def _to_sentence(rows: Sequence[ColumnLine], columns: Columns) -> Sentence:
    def column(index: int) -> tuple[str, ...]:
        return tuple(row.cells[index] for row in rows)

    sentence = Sentence(
        tokens=tuple("" if token == BLANK else token for token in column(columns.token)),
        tags=("O",) * len(rows) if columns.tag is None else all_to_bio(column(columns.tag)),
        pos=() if columns.pos is None else column(columns.pos),
    )
    return without_blank_tokens(sentence)
