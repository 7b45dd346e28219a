"""Writes three CSV files that describe the correction of the corpus's annotation errors.

- sheet.csv lists the open questions, which are likely errors that the user has yet to review.
- changes.csv lists the changes that were made to the corpus.
- counts.csv counts the changes and the open questions.
"""

import logging
from pathlib import Path

from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct, ranked_questions
from context_ner.correction.sheets import write_change_log, write_counts, write_sheet
from context_ner.correction.user_copies import Copies
from context_ner.runner.job import run_job

log = logging.getLogger(__name__)


def main(
    corpus: Path,
    form: Form,
    questions: Path,
    decisions: list[Decision],
    focus: list[str],
    review: Path,
    sheet: Path,
    changes: Path,
    counts: Path,
) -> list[Path]:
    done = correct(corpus, form, questions, decisions)
    write_sheet(sheet, ranked_questions(done, focus), done.before)
    write_change_log(changes, done.changes)
    write_counts(counts, done.changes, done.open_questions)
    log.info(f"{len(done.changes)} changes; {len(done.open_questions)} rows to review")
    return Copies(sheet.parents[1]).hand_over(review, sheet, changes, counts)


if __name__ == "__main__":
    run_job(main)
