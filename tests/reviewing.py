"""A reviewer of one small book."""

import subprocess

import openpyxl
from builders import document, marked, read_csv, save_as_a_spreadsheet_would

from context_ner.corpus.conll import write_conll
from context_ner.correction.book import Book
from context_ner.correction.decisions import find_sheets, read_decisions
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct, ranked_questions
from context_ner.correction.questions import QUESTIONS, ask_questions
from context_ner.correction.sheets import write_sheet
from context_ner.correction.workbook import write_workbook

TEXT = "one day old Tam saw Vell and so old Tam left it for good with a cook/B-PER"


class Review:
    def __init__(self, folder):
        self.folder = folder
        self.sheet = folder / "review/mine.csv"

    def run(self, text=TEXT, apply=(), review=("untagged_capital", "uncapitalised_person")):
        """Returns the corrected text, and keeps the rows of the next sheet."""
        book, listed = Book(document(text) if isinstance(text, str) else text), {("Nobody",)}
        write_conll(self.folder / "book.conll", book.document)
        questions = self.folder / "questions.json"
        QUESTIONS.write(questions, ask_questions(Evidence(book, listed, None), apply, review))
        decisions = read_decisions(find_sheets(self.sheet.parent))
        self.done = done = correct(self.folder, Form([], {}), questions, decisions)
        write_sheet(self.folder / "sheet.csv", ranked_questions(done, ()), done.before)
        self.rows, self.changes = read_csv(self.folder / "sheet.csv"), done.changes
        return marked(done.after[0])

    def decide(self, **decisions):
        save_as_a_spreadsheet_would(self.sheet, self.rows, decisions)

    def decide_in_a_workbook(self, *decisions, types=("PER", "LOC")):
        """`decisions` are for its rows from the top, with those of single mentions."""
        self.sheet.parent.mkdir(exist_ok=True)
        path = self.sheet.with_suffix(".xlsx")
        write_workbook(path, ranked_questions(self.done, ()), self.done.before, types)
        workbook = openpyxl.load_workbook(path, rich_text=True)
        for row, decision in enumerate(decisions, start=2):
            workbook["Open"][f"D{row}"] = decision
        workbook.save(path)
        return path

    def asked(self):
        return {row["mention"] for row in self.rows}


def save_with_libreoffice(files, folder, profile, kind="xlsx"):
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    command += ["--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)
