from pathlib import Path

from context_ner.corpus.conll import write_conll
from context_ner.correction.copies import Copies
from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct
from context_ner.files.storage import atomic
from context_ner.runner.job import run_job


def main(
    corpus: Path,
    form: Form,
    decisions: list[Decision],
    review: Path,
    corrected: Path,
    questions: Path | None = None,
) -> list[Path]:
    with atomic(corrected) as scratch:
        for book in correct(corpus, form, questions, decisions).after:
            write_conll(scratch / f"{book.name}.conll", book.document)
    return Copies(corrected.parents[1]).hand_over(review, corrected)


if __name__ == "__main__":
    run_job(main)
