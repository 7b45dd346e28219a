"""What people do to a workbook. Its rows are Tam, his two hidden mentions, and Vell."""

import shutil
from zipfile import ZipFile

import openpyxl
import pytest
from builders import document
from reviewing import Review, save_with_libreoffice

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.tags import Entity
from context_ner.correction import workbook as writing
from context_ner.correction.book import Book
from context_ner.correction.decisions import read_decisions
from context_ner.correction.pipeline import ranked_questions
from context_ner.correction.questions import Question
from context_ner.correction.review_rounds import next_round
from context_ner.errors import UserError

RULES = ["untagged_capital"]
ALL_ACCEPTED = "old [Tam] saw [Vell] and so old [Tam] left"


def open_rows(sheet):
    for row in sheet.row_dimensions.values():
        row.hidden = False


def sort_header_down(sheet):
    sheet.move_range("A1:N1", rows=5)


EDITS = {
    "pasted": (["accept"] * 9, None, ALL_ACCEPTED),
    "pasted, then reworded": (["PER", "accept", "yes", "y"], None, ALL_ACCEPTED),
    "pasted, then rejected": (["reject", "accept", "accept"], None, r":2 .*'reject'.*'accept'"),
    "pasted, then cleared": ([None, "accept", "accept"], None, r":2 .*says nothing.*'accept'"),
    "pasted, then deleted": (["y"] * 4, lambda s: [setattr(c, "value", None) for c in s[2]], ":3 "),
    "pasted, then one mended": (["y", "y", "none"], None, "[Tam] saw Vell and so old Tam left"),
    "decided in the open": ([None, "y", "y", "y"], open_rows, ALL_ACCEPTED),
    "merged": (["accept"], lambda sheet: sheet.merge_cells("D2:D5"), ALL_ACCEPTED),
    "other words": (["y"], lambda sheet: sheet.cell(2, 1, "old Tam"), ":2 .*`mention` was edited"),
    "header sorted": (["accept", None, None, "accept"], sort_header_down, ALL_ACCEPTED),
    "header deleted": (["accept"], lambda sheet: sheet.delete_rows(1), ":1: .* no header row"),
}


@pytest.fixture(scope="module", params=["openpyxl", "LibreOffice"])
def edited(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    (review := Review(tmp_path_factory.mktemp("review"))).run(review=RULES)
    for name, (decisions, edit, _) in EDITS.items():
        workbook = openpyxl.load_workbook(review.decide_in_a_workbook(*decisions), rich_text=True)
        if edit:
            edit(workbook["Open"])
        workbook.save(folder / f"{name}.xlsx")
    if request.param == "openpyxl":
        return folder
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    save_with_libreoffice(folder.glob("*.xlsx"), folder / "saved", folder / "profile")
    return folder / "saved"


@pytest.mark.parametrize("name", EDITS)
def test_what_the_reviewer_sees_is_applied_or_the_row_is_named(edited, name, tmp_path):
    review, expected = Review(tmp_path), EDITS[name][2]
    review.sheet.parent.mkdir()
    shutil.copy(edited / f"{name}.xlsx", review.sheet.parent)
    if expected.startswith(":"):
        with pytest.raises(UserError, match=rf"{name}\.xlsx\[Open\]{expected}"):
            review.run(review=RULES)
    else:
        assert expected in review.run(review=RULES)


def test_a_formula_that_no_spreadsheet_has_computed_is_no_blank(tmp_path):
    (review := Review(tmp_path)).run()
    with pytest.raises(UserError, match="formulas have no values"):
        read_decisions([review.decide_in_a_workbook('=IF(J2>0.1,"accept","reject")')])


def test_a_csv_file_may_have_its_header_among_its_rows(tmp_path):
    (review := Review(tmp_path)).run(review=RULES)
    review.sheet.parent.mkdir()
    header, *rows = (tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines()
    rows = [row.replace("B-PER,,", "B-PER,accept,") for row in rows]
    review.sheet.write_text("\n".join(["My round,,,,,of May", rows[0], header, rows[1]]))
    assert ALL_ACCEPTED in review.run(review=RULES)


def test_a_blank_round_is_never_called_disposable(tmp_path):
    (review := Review(tmp_path)).run()
    arguments = review.done, ranked_questions(review.done, ()), review.sheet.parent, tmp_path
    _, again = (" ".join(next_round(*arguments)) for _ in range(2))
    assert "round1.xlsx has no decisions yet" in again
    assert "delete" not in again


@pytest.mark.parametrize(("count", "all_fit"), [(40, True), (400, False)])
def test_a_round_stays_small_enough_to_be_read_back(tmp_path, monkeypatch, count, all_fit):
    monkeypatch.setattr(writing, "MOST_BYTES", most := 300_000)
    book = Book(document(" ".join(f"Tam{n % count}" for n in range(count * 20))))
    spans = [Entity(n, n + 1, "PER") for n in range(count * 20)]
    questions = [
        Question(f"q{n}", "book", tuple(spans[n::count]), (), tuple(RULES), 0.5)
        for n in range(count)
    ]
    written = writing.write_workbook(path := tmp_path / "round.xlsx", questions, [book], ["PER"])
    assert sum(member.file_size for member in ZipFile(path).infolist()) < most
    ids = [row[12].value for row in openpyxl.load_workbook(path)["Open"]][1:]
    assert [name for name in ids if "/" not in name] == [f"q{n}" for n in range(written)]
    assert (written == count, "q0/20" in ids, read_decisions([path])) == (all_fit, True, [])


def test_a_mention_with_a_form_feed_can_be_accepted_in_a_workbook(tmp_path):
    review = Review(tmp_path)
    book = Document("book", (Sentence(("a", "co\fok", "left"), ("O", "B-PER", "O")),))
    assert "[" in review.run(book)
    review.decide_in_a_workbook("accept")
    assert "[" not in review.run(book)
