from random import Random

import pytest
from builders import document, marked, read_csv, save_as_a_spreadsheet_would

from context_ner.corpus.conll import write_conll
from context_ner.corpus.tags import Entity
from context_ner.correction.anchors import Places
from context_ner.correction.book import Book
from context_ner.correction.decisions import find_sheets, read_decisions
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct
from context_ner.correction.questions import QUESTIONS, ask_questions
from context_ner.correction.sheets import write_sheet
from context_ner.errors import UserError

TEXT = "one day old Tam saw Vell and so old Tam left it for good with a cook/B-PER"


class Review:
    def __init__(self, folder):
        self.folder = folder
        self.sheet = folder / "review/mine.csv"

    def run(self, text=TEXT, apply=(), review=("untagged_capital", "uncapitalised_person")):
        """Returns the corrected text, and keeps the rows of the next sheet."""
        book, listed = Book(document(text)), {("Nobody",)}
        write_conll(self.folder / "book.conll", book.document)
        questions = self.folder / "questions.json"
        QUESTIONS.write(questions, ask_questions(Evidence(book, listed, None), apply, review))
        done = correct(self.folder, Form([], {}), questions, find_sheets(self.sheet.parent))
        write_sheet(self.folder / "sheet.csv", done.open_questions, done.before)
        self.rows, self.changes = read_csv(self.folder / "sheet.csv"), done.changes
        return marked(done.after[0])

    def decide(self, **decisions):
        save_as_a_spreadsheet_would(self.sheet, self.rows, decisions)

    def asked(self):
        return {row["mention"] for row in self.rows}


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
        ("loc", "old [Tam LOC]"),
        ("O", "old Tam"),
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


def test_a_decision_whose_text_has_changed_is_refused_by_name(review):
    review.decide(Vell="LOC")
    with pytest.raises(UserError, match=r"mine\.csv:\d+ \(\w+, 'Vell'\): .* no longer matches"):
        review.run(TEXT.replace("Vell", "Tarn"))


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        ({"Vell": "yes", "Tam": "acept"}, "(?s)'yes' is not a decision.*'acept' is not"),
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


def test_a_workbook_is_not_passed_over_in_silence(review):
    review.decide()
    review.sheet.with_name("~$mine.xlsx").touch()
    review.sheet.with_suffix(".xlsx").touch()
    assert find_sheets(review.sheet.parent) == [review.sheet]
    review.sheet.unlink()
    with pytest.raises(UserError, match="Save it as CSV"):
        review.run()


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
