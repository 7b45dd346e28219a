"""Reads and writes CoNLL files, in which each line holds a token and its tag in columns."""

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
# A document starts with -DOCSTART-, with `# newdoc` as in CoNLL-U, or with `# document_id =` as in
# the HIPE corpus.
OPENS_A_DOCUMENT = re.compile(
    rf"[\ufeff \t]*({DOCUMENT_START}(\s|$)|# *newdoc([ _]id\b|\s*$)|# *(\S+:)?doc(ument)?_id *[:=])"
)
DOCUMENT_ID = re.compile(r"[:=]\s*(\S.*?)\s*$")
# This matches a row whose token is a space. The KLUE corpus has such rows between its words.
BLANK_TOKEN = re.compile(r"[^\S\t]+\t\S+\s*")
BLANK = " "
QUOTED_TAG = re.compile(r'"(O|[A-Z]-\S+)"')
OPENS_A_SENTENCE = re.compile(r"\ufeff?# *sent(ence)?_id *[:=]")


def read_conll(
    path: Path, with_tags: bool = True, reading: Reading = DEFAULT_READING
) -> list[Document]:
    """Return a file's documents. A file without blank lines comes back as one long sentence.

    If `with_tags` is false, only the tokens are read, and every tag is O.
    """
    return parse_conll(path, read_lines(path), with_tags, reading)


def parse_conll(path: Path, lines: list[str], with_tags: bool, reading: Reading) -> list[Document]:
    refuse_other_formats(path, lines)
    refuse_long_documents(path, lines, OPENS_A_DOCUMENT)
    documents = _group_rows(path, lines)
    _unquote(list(_rows_of(documents)))
    first = next(_rows_of(documents), None)
    header = None
    if first and conllu.is_conllu(first):
        if with_tags:
            conllu.unpack_tags(path, [s for each in documents for s in each], reading.tag_column)
        documents = _only(conllu.is_word, documents)
        number = reading.tag_column if (reading.tag_column or "").isdecimal() else None
        reading = replace(reading, token_column="2", tag_column=number)
    elif first and is_header(first, reading):
        header = first
        documents = _only(lambda row: row.cells != first.cells, documents)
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
    """Return whether most of a text's first lines end in a tag."""
    lines = filter(None, map(_split_cells, LINE_BREAK.split(text[:100_000])))
    tagged = [len(row) > 1 and is_plainly_a_tag(row[-1]) for row in islice(lines, 200)]
    return 2 * sum(tagged) > len(tagged)


def has_tags_in_columns(text: str) -> bool:
    """Return whether most lines of `text`, comments aside, have a tag after the first column."""
    lines = map(_split_cells, LINE_BREAK.split(text))
    rows = [row for row in lines if row and row[0] != "#"]
    tagged = (any(map(is_plainly_a_tag, row[1:])) or row[-1] in PREFIXES for row in rows if row[1:])
    return 2 * sum(tagged) > len(rows)


def write_conll(path: Path, *documents: Document) -> None:
    blocks = []
    for document in documents:
        if len(documents) > 1:
            blocks.append(f"{DOCUMENT_START}\tO\n")
        # A document of one sentence has no blank line to show that it is already split into
        # sentences. A sentence id shows that instead, so that the sentence is not split again after
        # it is read.
        mark = "# sent_id = 1\n" if document.is_split and len(document.sentences) == 1 else ""
        for sentence in document.sentences:
            rows = zip(*filter(None, (sentence.tokens, sentence.pos, sentence.tags)), strict=True)
            blocks.append(mark + "".join("\t".join(row) + "\n" for row in rows))
    write_text(path, "\n".join(blocks))


def _group_rows(path: Path, lines: list[str]) -> Grouped:
    """Split a file's lines into cells, and group the rows by document and by sentence."""
    documents: Grouped = [[[]]]
    ids: list[tuple[str, str | None]] = []
    for number, line in enumerate(lines, start=1):
        # If files were joined with `cat`, a byte-order mark may begin a line in the middle of the
        # file.
        line = line.removeprefix("\ufeff")
        cells = _split_cells(line)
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
            row = ColumnLine(number, line, cells)
            documents[-1][-1].append(row)
            if _ends_a_sentence(row):
                documents[-1].append([])
    refuse_resumed_documents(ids)
    return _only(lambda _: True, documents)  # This drops the empty sentences and documents.


def _ends_a_sentence(row: ColumnLine) -> bool:
    """Return whether a row's last column says EndOfSentence, as in the files of the HIPE corpus."""
    return len(row.cells) > 2 and "EndOfSentence" in row.cells[-1].split("|")


def _only(keeps: Callable[[ColumnLine], bool], documents: Grouped) -> Grouped:
    """Return the rows that `keeps` accepts, and drop the sentences and documents that are empty."""
    kept = ([list(filter(keeps, sentence)) for sentence in each] for each in documents)
    return [list(filter(None, document)) for document in kept if any(document)]


def _rows_of(documents: Grouped) -> Iterator[ColumnLine]:
    return (row for document in documents for sentence in document for row in sentence)


def _unquote(rows: Sequence[ColumnLine]) -> None:
    """Remove CSV quoting in place. R and some spreadsheets put all text in quotes, even tags."""
    if all(any(map(QUOTED_TAG.fullmatch, row.cells[1:])) for row in rows[1:]) and rows[1:]:
        for row in rows:
            row.cells[:] = (re.sub(r'^"(.+)"$', r"\1", cell) for cell in row.cells)
            row.cells[:] = (re.sub(r'["\\]"', '"', cell) for cell in row.cells)
    for row in rows:
        if '""""' in row.text:  # pandas writes the token " as four quote marks.
            row.cells[:] = ('"' if cell == '""""' else cell for cell in row.cells)


def _spell_out_tags(rows: Sequence[list[str]], column: int, reading: Reading) -> None:
    """Rewrite tags in place to the form B-PER, if they are numbers or have an unusual spelling."""
    names = {tag: name_of_tag(tag, reading.tag_names) for tag in {row[column] for row in rows}}
    typed = in_usual_spelling(set(names.values()))
    for row in rows:
        name = names[row[column]]
        row[column] = typed.get(name, name)


def _split_cells(line: str) -> list[str]:
    # Only tabs and ASCII spaces separate columns. If a line has tabs, spaces do not separate its
    # columns, so a token may hold spaces.
    line = line.rstrip().lstrip(" \t")
    cells = (cell.strip(" ") for cell in line.split("\t")) if "\t" in line else line.split(" ")
    return list(filter(None, cells))


def _is_comment(line: str, cells: list[str]) -> bool:
    """Return whether a line is a comment, as opposed to a row whose token starts with #."""
    if not cells[0].startswith("#"):
        return False
    text, last = " ".join(cells), cells[-1]
    # In the KLUE corpus, comments start with ##.
    if line.startswith("## ") and len(text.split()) > 2:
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
