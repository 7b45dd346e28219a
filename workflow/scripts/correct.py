from pathlib import Path

from context_ner.corpus.conll import write_conll
from context_ner.correction.copies import Copies
from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct
from context_ner.files.storage import atomic


def main(
    corpus: Path,
    form: Form,
    decisions: list[Decision],
    results: Path,
    corrected: Path,
    questions: Path | None = None,
) -> None:
    with atomic(corrected) as scratch:
        for book in correct(corpus, form, questions, decisions).after:
            write_conll(scratch / f"{book.name}.conll", book.document)
    Copies(results).hand_over(corrected)
