"""Corrects annotation errors in the corpus, and writes the corrected corpus.

The corrections come from automatic rules, and from the user's decisions about the likely errors
that were flagged for review.
"""

from pathlib import Path

from context_ner.corpus.conll import write_conll
from context_ner.corpus.folds import TEST_LIST, names_listed
from context_ner.correction.changed_tags import CHANGED_TAGS, count_changed_tags, describe_changes
from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Form
from context_ner.correction.pipeline import correct
from context_ner.correction.user_copies import Copies
from context_ner.files.storage import atomic
from context_ner.runner.job import run_job


def main(
    corpus: Path,
    form: Form,
    decisions: list[Decision],
    review: Path,
    corrected: Path,
    changed: Path,
    questions: Path | None = None,
) -> list[Path]:
    done = correct(corpus, form, questions, decisions)
    with atomic(corrected) as scratch:
        for book in done.after:
            write_conll(scratch / f"{book.name}.conll", book.document)
    pairs = zip(done.before, done.after, strict=True)
    counts = {before.name: count_changed_tags(before, after) for before, after in pairs}
    CHANGED_TAGS.write(changed, counts)
    if questions:
        tested = names_listed(corpus, TEST_LIST)
        print(describe_changes(counts, counts.keys() - tested, tested))
    return Copies(corrected.parents[1]).hand_over(review, corrected)


if __name__ == "__main__":
    run_job(main)
