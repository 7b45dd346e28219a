import logging
from pathlib import Path

from context_ner.correction.copies import Copies
from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct, ranked_questions
from context_ner.correction.sheets import write_change_log, write_counts, write_sheet

log = logging.getLogger(__name__)


def main(
    corpus: Path,
    form: Form,
    questions: Path,
    decisions: list[Decision],
    focus: list[str],
    results: Path,
    sheet: Path,
    changes: Path,
    counts: Path,
) -> None:
    done = correct(corpus, form, questions, decisions)
    write_sheet(sheet, ranked_questions(done, focus), done.before)
    write_change_log(changes, done.changes)
    write_counts(counts, done.changes, done.open_questions)
    Copies(results).hand_over(sheet, changes, counts)
    log.info(f"{len(done.changes)} changes; {len(done.open_questions)} rows to review")
