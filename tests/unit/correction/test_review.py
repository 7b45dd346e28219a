import os
import shutil
from random import Random

import openpyxl
import pytest
from builders import document, save_as_a_spreadsheet_would
from reviewing import TEXT, Review, save_with_libreoffice

from context_ner.corpus.tags import Entity
from context_ner.correction.anchors import Places
from context_ner.correction.book import Book
from context_ner.correction.decisions import find_sheets, read_decisions
from context_ner.errors import UserError


@pytest.fixture
def review(tmp_path):
    review = Review(tmp_path)
    review.run()
    return review


@pytest.mark.parametrize(
    ("decision", "tam"),
    [
        ("Accept ", "old [Tam]"),
        ("reject", "old Tam"),
        ("y", "old [Tam]"),
        ("No", "old Tam"),
        ("loc", "old [Tam LOC]"),
        ("O", "old Tam"),
        ("None", "old Tam"),
        ("PER: old  Tam", "[old Tam]"),
    ],
)
def test_one_decision_settles_all_mentions_and_is_not_asked_again(review, decision, tam):
    review.decide(Tam=decision)
    assert review.run().startswith(f"one day {tam} saw Vell and so {tam} left")
    assert review.asked() == {"Vell", "cook"}


def test_decided_changes_are_logged(review):
    review.decide(cook="accept")
    review.run()
    assert [(c.rule, c.mention, c.old, c.new) for c in review.changes] == [
        ("review", "cook", "B-PER", "O")
    ]


def test_decisions_survive_any_change_of_rules(review):
    review.decide(Tam="accept", cook="reject")
    expected = review.run()
    assert review.run(review=[]) == expected
    assert review.run(apply=["unlisted_person"]) == expected
    assert review.asked() == {"Vell"}


def test_rejecting_undoes_an_automatic_change(review):
    assert "[Vell]" in review.run(apply=["untagged_capital"])
    assert {row["status"] for row in review.rows if row["mention"] == "Vell"} == {"applied"}
    review.decide(Vell="reject")
    assert "[Tam] saw Vell and" in review.run(apply=["untagged_capital"])


def test_decisions_survive_edits_elsewhere_in_the_book(review):
    review.decide(Vell="LOC")
    assert "[Vell LOC]" in review.run("a new opening line . " + TEXT, review=[])


def test_tags_mended_in_the_book_win_over_an_earlier_decision(review, caplog):
    review.decide(Tam="accept", cook="accept")
    text = review.run(TEXT.replace("Tam", "Tam/B-LOC", 1).replace("B-PER", "B-ORG"))
    assert (
        text == "one day old [Tam LOC] saw Vell and so old [Tam] left it for good with a [cook ORG]"
    )
    assert "does not override" in caplog.text


@pytest.mark.parametrize("rules", [["untagged_capital"], []])
def test_a_decision_holds_when_a_typo_beside_its_mention_is_fixed(review, rules, caplog):
    review.decide(Vell="LOC", Tam="PER")
    text = review.run(TEXT.replace("and so", "and then"), review=rules)
    assert text.startswith("one day old [Tam] saw [Vell LOC] and then old [Tam]")
    assert not caplog.text


def test_a_mention_that_is_gone_is_asked_again_with_a_notice(review, caplog):
    review.decide(Vell="LOC")
    assert "LOC" not in review.run(TEXT.replace("Vell", "Tarn"))
    assert "Tarn" in review.asked()
    assert "'Vell'): 1 of its mentions can no longer be found" in caplog.text


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        ({"Vell": "MISC", "Tam": "acept"}, "(?s)set `types: {MISC: MISC}`.*'acept' is not"),
        ({"Tam": "PER: day old Tam"}, "is not at the words 'day old Tam'"),
        ({"Tam": "accept", "Vell": "LOC: Tam saw Vell"}, "decide the same words differently"),
    ],
)
def test_unclear_decisions_are_refused(review, decisions, message):
    review.decide(**decisions)
    with pytest.raises(UserError, match=message):
        review.run()


def test_two_sheets_may_repeat_a_decision_but_not_contradict_it(review):
    rows, second = review.rows, review.sheet.with_name("second.csv")
    review.decide(Tam="accept")
    save_as_a_spreadsheet_would(second, rows, {"Tam": "PER"})
    assert "[Tam]" in review.run()
    save_as_a_spreadsheet_would(second, rows, {"Tam": "reject"})
    with pytest.raises(UserError, match=r"mine\.csv.* and .*second\.csv.* differently"):
        review.run()


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("places", "", "damaged"),
        ("places", "v2 x", "later release"),
        ("proposed", "B-LOC", "Restore"),
    ],
)
def test_a_damaged_row_is_refused(review, column, value, message):
    review.rows = [{**row, column: value} for row in review.rows]
    review.decide(Tam="accept")
    with pytest.raises(UserError, match=message):
        review.run()


def test_a_workbook_beside_a_blank_sheet_is_applied_and_a_lock_file_is_not_read(review):
    review.decide()
    review.decide_in_a_workbook(None, None, None, "LOC").with_name("~$mine.xlsx").touch()
    assert "LOC]" in review.run()


def test_a_format_that_is_not_read_is_refused_if_it_is_the_newer(review):
    review.decide()
    (other := review.sheet.with_suffix(".ods")).touch()
    os.utime(other, (0, 0))
    assert find_sheets(review.sheet.parent) == [review.sheet]
    os.utime(other, (2**32, 2**32))
    with pytest.raises(UserError, match="Save it as XLSX"):
        review.run()


@pytest.mark.parametrize(
    ("decisions", "expected"),
    [
        (("PER", None, "ORG"), "[Tam] saw Vell and so old [Tam ORG]"),
        ((None, "y"), "[Tam] saw Vell and so old Tam"),
    ],
)
def test_a_mention_can_be_decided_alone(review, decisions, expected):
    review.run(review=["untagged_capital"])
    review.decide_in_a_workbook(*decisions)
    assert expected in review.run()
    assert ("Tam" in review.asked()) == (decisions[0] is None)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_workbook_survives_libreoffice(review, tmp_path):
    text = "so =Tam\x16my left and =Tam\x16my came"
    review.run(text)
    types = [f"TYPE_NUMBER_{number}" for number in range(40)]
    written = review.decide_in_a_workbook("accept", None, "LOC", types=types).rename(
        tmp_path / "a.xlsx"
    )
    save_with_libreoffice([written], review.sheet.parent, tmp_path / "profile")
    assert review.run(text) == "so [=Tam\x16my] left and [=Tam\x16my LOC] came"
    workbook = openpyxl.load_workbook(review.sheet.with_name("a.xlsx"), rich_text=True)
    sheet = workbook["Open"]
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=Tam\ufffdmy", "s")
    assert [
        part.text for part in sheet["E3"].value if getattr(part, "font", None) and part.font.b
    ] == ["[=Tam\ufffdmy]"]
    assert sheet.row_dimensions[3].outlineLevel == 1
    # Without a window LibreOffice saves no view, so this is checked before it.
    assert openpyxl.load_workbook(written)["Open"].freeze_panes == "B2"
    [dropdown] = sheet.data_validations.dataValidation
    choices = workbook["Help"][dropdown.formula1.partition("!")[2].replace("$", "")]
    assert {cell.value for (cell,) in choices} == {"accept", "reject", "none", "O", *types}


def test_awkward_mentions_stay_text_and_can_be_decided(review):
    mentions = ["None", "NA", "nan", "1984", '"', "=Orla", "-", "Éowyn", "TRUE"]
    text = " and ".join(f"{mention}/B-PER" for mention in mentions)
    review.run(text, review=["unlisted_person"])
    assert review.asked() == {"None", "NA", "nan", "'1984", '"', "'=Orla", "'-", "Éowyn", "'TRUE"}
    assert not any(cell.startswith(tuple("=+-@")) for row in review.rows for cell in row.values())
    review.decide(**dict.fromkeys(review.asked(), "accept"))
    assert review.run(text, review=[]) == " and ".join(mentions)


def test_a_version_1_sheet_still_applies(review):
    review.sheet.parent.mkdir()
    review.sheet.write_text(
        "My sheet\n\nid,current,proposed,decision,places\nx,O,B-PER,LOC,v1 fafjaxozux\n,,,\n"
    )
    assert len(read_decisions([review.sheet])) == 1
    assert "[Vell LOC]" in review.run()


def test_every_span_is_found_again_from_its_place():
    rng = Random(0)
    for _ in range(100):
        words = rng.choices(["la", "la", "la", "Tam"], k=rng.randint(1, 40))
        places = Places(Book(document(" ".join(words), name=name)) for name in "ab")
        start = rng.randrange(len(words))
        end = rng.randint(start + 1, len(words))
        assert places.find(places.name("b", Entity(start, end, "PER"))) == ("b", start, end)
