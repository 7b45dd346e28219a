"""Runs the correction rules, which flag likely annotation errors in the corpus.

The output is a list of questions. Each question proposes one change to the tags.
"""

from pathlib import Path

from context_ner.correction.evidence_files import gather_evidence
from context_ner.correction.normalisation import Form
from context_ner.correction.questions import QUESTIONS, ask_questions
from context_ner.names.variants import Name
from context_ner.runner.job import run_job


def main(
    corpus: Path,
    characters: Path,
    own_lists: dict[str, list[Name]],
    form: Form,
    apply: list[str],
    review: list[str],
    questions: Path,
    opinions: Path | None = None,
) -> None:
    books = gather_evidence(corpus, form, characters, own_lists, opinions)
    QUESTIONS.write(questions, [q for book in books for q in ask_questions(book, apply, review)])


if __name__ == "__main__":
    run_job(main)
