"""Applies the user's decisions about annotation errors, and writes the next round to review.

A round is a batch of questions for the user. Each question is about a likely annotation error in
the corpus.
"""

from pathlib import Path

from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct, ranked_questions
from context_ner.correction.review_rounds import next_round
from context_ner.correction.user_copies import COPIES
from context_ner.runner.job import run_job


def main(
    corpus: Path,
    form: Form,
    questions: Path,
    decisions: list[Decision],
    focus: list[str],
    sheet: Path,
    review: Path,
) -> None:
    results = sheet.parents[1]
    done = correct(corpus, form, questions, decisions)
    print(f"The corrected corpus is in {results / 'corrected'}")
    change_log = results / COPIES["changes.csv"]
    print(*next_round(done, ranked_questions(done, focus), review, change_log), sep="\n")


if __name__ == "__main__":
    run_job(main)
