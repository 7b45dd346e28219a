"""Writes a round of review as an XLSX workbook."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import regex
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import Outline
from openpyxl.worksheet.worksheet import Worksheet

from context_ner.correction.anchors import Places
from context_ner.correction.book import NOTHING, Book
from context_ner.correction.questions import Question
from context_ner.correction.sheets import MOST_PLACES, passages, sheet_row

WIDTHS = {
    "mention": 22,
    "current": 12,
    "proposed": 13,
    "decision": 13,
    "context": 90,
    "mentions": 11,
    "rank": 7,
    "book": 20,
    "reason": 40,
    "confidence": 12,
    "status": 14,
    "rules": 20,
    "id": 15,
    "places": 15,
}
HELP = [
    "Fill in `decision` from the top, for as many rows as you like. Save, and run `review` again.",
    "accept: the proposed tags. reject: the current tags. A type: that type. O: no entity.",
    "To tag other words, give a type and the words, as in PER: Mr Holmes",
    "A row decides all of its mentions. To decide one alone, open the row with the + on its left.",
    "`Applied` lists what the rules changed by themselves. Reject a row there to undo it.",
    "`rank` orders the rows of both sheets by the errors that an answer is expected to fix.",
]
NOT_IN_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LINE_HEIGHT = 15  # points
WRAPPED = Alignment(vertical="top", wrap_text=True)
UNWRAPPED = Alignment(vertical="top", horizontal="left")
BOLD, GREY = Font("Calibri", 11, bold=True), Font("Calibri", 11, color="666666")
TO_FILL_IN = PatternFill("solid", fgColor="FFF6D5")


def write_workbook(
    path: Path, questions: Sequence[Question], books: Sequence[Book], types: Collection[str]
) -> None:
    places, by_name = Places(books), {book.name: book for book in books}
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    choices = ["accept", "reject", *sorted(types), NOTHING]
    for title, is_open in ("Open", True), ("Applied", False):
        sheet = workbook.create_sheet(title)
        _fill(
            sheet,
            {n: q for n, q in enumerate(questions, 1) if bool(q.waiting) == is_open},
            by_name,
            places,
        )
        _lay_out(sheet, len(choices))
    # A dropdown's own list holds only 255 characters, so it points at these cells.
    sheet = workbook.create_sheet("Help")
    for number, choice in enumerate(choices, start=1):
        _put(sheet, number, 1, choice)
    for number, line in enumerate(HELP, start=1):
        _put(sheet, number, 3, line)
    workbook.active = 0 if any(question.waiting for question in questions) else 1
    workbook.save(path)


def _fill(
    sheet: Worksheet, by_rank: Mapping[int, Question], books: Mapping[str, Book], places: Places
) -> None:
    for column, name in enumerate(WIDTHS, start=1):
        _put(sheet, 1, column, name).font = BOLD
    number = 1
    for rank, question in by_rank.items():
        book, several = books[question.book], len(question.spans) > 1
        _add(sheet, number := number + 1, rank, question, book, places)
        sheet.row_dimensions[number].collapsed = several
        for index in range(min(len(question.spans), MOST_PLACES)) if several else ():
            _add(sheet, number := number + 1, rank, question.only(index), book, places)
            sheet.cell(number, 1).font = GREY
            sheet.row_dimensions[number].outlineLevel = 1
            sheet.row_dimensions[number].hidden = True


def _add(
    sheet: Worksheet, number: int, rank: int, question: Question, book: Book, places: Places
) -> None:
    row, shown = {**sheet_row(question, book, places), "rank": rank}, passages(question, book)
    parts: list[str | TextBlock] = []
    for before, mention, after in shown:
        before = "\n" * bool(parts) + before
        bold = TextBlock(InlineFont(rFont="Calibri", sz=11, b=True), _legal(f"[{mention}]"))
        parts += filter(
            None, [_legal(before and f"{before} "), bold, _legal(after and f" {after}")]
        )
    for column, name in enumerate(WIDTHS, start=1):
        cell = _put(sheet, number, column, CellRichText(*parts) if name == "context" else row[name])
        cell.alignment = WRAPPED if name in ("mention", "context", "reason") else UNWRAPPED
        if name == "decision":
            cell.fill, cell.number_format = TO_FILL_IN, "@"
    lines = sum(len(" ".join(passage)) // WIDTHS["context"] + 1 for passage in shown)
    sheet.row_dimensions[number].height = LINE_HEIGHT * min(lines, 12) + 4


def _put(sheet: Worksheet, row: int, column: int, value: str | float | CellRichText) -> Cell:
    cell = sheet.cell(row, column, _legal(value) or None if isinstance(value, str) else value)
    if isinstance(value, str) and value:
        cell.data_type = "s"  # or `=Orla` would be a formula
    return cell


def _legal(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


def _lay_out(sheet: Worksheet, choices: int) -> None:
    for column, width in enumerate(WIDTHS.values(), start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"
    sheet.sheet_properties.outlinePr = Outline(summaryBelow=False)
    sheet.sheet_format.outlineLevelRow = 1
    # Other text may be typed too, such as a type with words.
    dropdown = DataValidation(
        type="list", formula1=f"Help!$A$1:$A${choices}", showErrorMessage=False
    )
    letter = get_column_letter([*WIDTHS].index("decision") + 1)
    dropdown.add(f"{letter}2:{letter}{max(2, sheet.max_row)}")
    sheet.add_data_validation(dropdown)
