"""Writes the questions for the reviewer of a corpus as an XLSX workbook.

A *question* proposes one change of tags for a group of identical mentions, and takes one visible
row. Under that row, each mention may get a hidden row, in which the reviewer can decide that
mention alone.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, takewhile
from pathlib import Path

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
from context_ner.correction.answers import NO_ENTITY
from context_ner.correction.book import NOTHING, Book
from context_ner.correction.questions import Question
from context_ner.correction.sheets import MOST_PLACES, passages, sheet_row
from context_ner.files.storage import atomic
from context_ner.files.text import MAX_FILE_MB
from context_ner.files.workbooks import as_in_a_workbook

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
    "accept: the proposed tags. reject: the current tags. A type: that type. none or O: no entity.",
    "To tag other words, give a type and the words, as in PER: Mr Holmes",
    "A row decides all of its mentions. To decide one alone, open the row with the + on its left.",
    "A paste down the column also fills those hidden rows. If they then disagree, the run says so.",
    "`Applied` lists what the rules changed by themselves. Reject a row there to undo it.",
    "`rank` orders the rows of both sheets by the errors that an answer is expected to fix.",
]
# context-ner refuses to read a workbook that is over MAX_FILE_MB when unzipped. A new workbook
# stays well under that limit, because it may grow when the reviewer's spreadsheet program saves it.
MOST_BYTES = MAX_FILE_MB * 10**6 // 5
BYTES_PER_ROW = 1200
LINE_HEIGHT = 15  # The height of a line of text, in points.
WRAPPED = Alignment(vertical="top", wrap_text=True)
UNWRAPPED = Alignment(vertical="top", horizontal="left")
BOLD, GREY = Font("Calibri", 11, bold=True), Font("Calibri", 11, color="666666")
TO_FILL_IN = PatternFill("solid", fgColor="FFF6D5")


def write_workbook(
    path: Path, questions: Sequence[Question], books: Sequence[Book], types: Collection[str]
) -> int:
    """Write as many questions as fit into a workbook, and return how many were written."""
    places, by_name = Places(books), {book.name: book for book in books}
    questions, unfolded = _what_fits(questions, by_name)
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    choices = ["accept", "reject", NO_ENTITY, *sorted(types), NOTHING]
    for title, is_open in ("Open", True), ("Applied", False):
        sheet = workbook.create_sheet(title)
        _fill(
            sheet,
            {n: q for n, q in enumerate(questions, 1) if bool(q.waiting) == is_open},
            unfolded,
            by_name,
            places,
        )
        _lay_out(sheet, len(choices))
    # The dropdown in the column `decision` takes its choices from the first column of the sheet
    # Help. A list of choices that is stored in the dropdown itself may have only 255 characters.
    sheet = workbook.create_sheet("Help")
    for number, choice in enumerate(choices, start=1):
        _put(sheet, number, 1, choice)
    for number, line in enumerate(HELP, start=1):
        _put(sheet, number, 3, line)
    workbook.active = 0 if any(question.waiting for question in questions) else 1
    with atomic(path) as scratch:
        workbook.save(scratch)
    return len(questions)


def _what_fits(
    questions: Sequence[Question], books: Mapping[str, Book]
) -> tuple[Sequence[Question], set[str]]:
    """Return the questions that fit within the workbook's size limit, and a set of question ids.

    The set names the questions that also have room for a hidden row for each mention.
    """

    def size(question: Question) -> int:
        shown = [text for passage in passages(question, books[question.book]) for text in passage]
        places = min(len(question.spans), MOST_PLACES)
        return BYTES_PER_ROW + 2 * len("".join(shown).encode()) + 22 * places

    totals = list(takewhile(lambda total: total < MOST_BYTES / 2, accumulate(map(size, questions))))
    kept = questions[: max(1, len(totals))]
    room = MOST_BYTES - max(totals, default=0)
    unfolded = set()
    for question in kept:
        if len(question.spans) > 1:
            singles = map(question.only, range(min(len(question.spans), MOST_PLACES)))
            room -= sum(map(size, singles))
            if room < 0:
                break
            unfolded.add(question.id)
    return kept, unfolded


def _fill(
    sheet: Worksheet,
    by_rank: Mapping[int, Question],
    unfolded: Collection[str],
    books: Mapping[str, Book],
    places: Places,
) -> None:
    """Write the header and the questions into a sheet.

    A question whose id is in `unfolded` also gets a hidden row for each of its mentions.
    """
    for column, name in enumerate(WIDTHS, start=1):
        _put(sheet, 1, column, name).font = BOLD
    number = 1
    for rank, question in by_rank.items():
        book, several = books[question.book], question.id in unfolded
        number += 1
        _add(sheet, number, rank, question, book, places)
        sheet.row_dimensions[number].collapsed = several
        if not several:
            continue
        for index in range(min(len(question.spans), MOST_PLACES)):
            number += 1
            _add(sheet, number, rank, question.only(index), book, places)
            sheet.cell(number, 1).font = GREY
            sheet.row_dimensions[number].outlineLevel = 1
            sheet.row_dimensions[number].hidden = True


def _add(
    sheet: Worksheet, number: int, rank: int, question: Question, book: Book, places: Places
) -> None:
    """Write one question into row `number`, with the mentions in bold in the `context` cell."""
    row, shown = {**sheet_row(question, book, places), "rank": rank}, passages(question, book)
    parts: list[str | TextBlock] = []
    for before, mention, after in shown:
        if parts:
            before = f"\n{before}"
        if before:
            parts.append(as_in_a_workbook(f"{before} "))
        bold = InlineFont(rFont="Calibri", sz=11, b=True)
        parts.append(TextBlock(bold, as_in_a_workbook(f"[{mention}]")))
        if after:
            parts.append(as_in_a_workbook(f" {after}"))
    for column, name in enumerate(WIDTHS, start=1):
        cell = _put(sheet, number, column, CellRichText(*parts) if name == "context" else row[name])
        cell.alignment = WRAPPED if name in ("mention", "context", "reason") else UNWRAPPED
        if name == "decision":
            cell.fill, cell.number_format = TO_FILL_IN, "@"
    lines = sum(len(" ".join(passage)) // WIDTHS["context"] + 1 for passage in shown)
    sheet.row_dimensions[number].height = LINE_HEIGHT * min(lines, 12) + 4


def _put(sheet: Worksheet, row: int, column: int, value: str | float | CellRichText) -> Cell:
    if not isinstance(value, str):
        return sheet.cell(row, column, value)
    cell = sheet.cell(row, column, as_in_a_workbook(value) if value else None)
    if value:
        cell.data_type = "s"  # Otherwise text such as `=Orla` would be a formula.
    return cell


def _lay_out(sheet: Worksheet, choices: int) -> None:
    """Set a sheet's column widths and row grouping, and add a dropdown to the column `decision`.

    `choices` is the number of entries in the dropdown.
    """
    for column, width in enumerate(WIDTHS.values(), start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"
    sheet.sheet_properties.outlinePr = Outline(summaryBelow=False)
    sheet.sheet_format.outlineLevelRow = 1
    # The dropdown must accept other text too, such as the decision `PER: Mr Holmes`.
    dropdown = DataValidation(
        type="list", formula1=f"Help!$A$1:$A${choices}", showErrorMessage=False
    )
    letter = get_column_letter([*WIDTHS].index("decision") + 1)
    dropdown.add(f"{letter}2:{letter}{max(2, sheet.max_row)}")
    sheet.add_data_validation(dropdown)
