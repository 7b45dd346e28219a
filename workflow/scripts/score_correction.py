from pathlib import Path

from context_ner.correction.alignment import answer_for
from context_ner.correction.evaluation import Case, score_corrections, score_rules
from context_ner.correction.normalisation import Form, read_books
from context_ner.correction.opinions import OPINIONS
from context_ner.correction.questions import QUESTIONS
from context_ner.correction.simulation import simulate_review
from context_ner.files.tables import write_table
from context_ner.progress import Progress


def main(
    corpus: Path,
    reference: Path,
    questions: Path,
    form: Form,
    groups: dict[str, str],
    scores: Path,
    rules: Path,
    curve: Path,
    opinions: Path | None = None,
) -> None:
    books, _ = read_books(corpus, form)
    references = {book.name: book for book in read_books(reference, form)[0]}
    asked, by_book = QUESTIONS.read(questions), OPINIONS.read(opinions) if opinions else {}
    cases, progress = [], Progress("aligning", len(books))
    for book in books:
        name = book.name
        own = [question for question in asked if question.book == name]
        answer = answer_for(book, references[name])
        cases.append(Case(book, groups.get(name, ""), own, answer, by_book.get(name)))
        progress.advance()
    write_table(scores, score_corrections(cases))
    write_table(rules, score_rules(cases))
    write_table(curve, simulate_review(cases))
