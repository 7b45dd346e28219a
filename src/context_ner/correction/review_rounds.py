"""Writes the next workbook of questions for the reviewer, and reports the review's progress.

Each workbook is called a *round*. The rounds are named round1.xlsx, round2.xlsx and so on.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from context_ner.correction.applying_edits import REVIEW
from context_ner.correction.decisions import SHEET_SUFFIXES, read_decisions
from context_ner.correction.normalisation import Change
from context_ner.correction.pipeline import CorrectedCorpus
from context_ner.correction.questions import Question
from context_ner.correction.workbook import write_workbook
from context_ner.files.editable_copies import move_if_free

ROUND = re.compile(r"round(\d+)\.\w+")
CHANGES_SHOWN = 5


def next_round(
    done: CorrectedCorpus, ranked: Sequence[Question], review: Path, change_log: Path
) -> Iterator[str]:
    """Write the next round into the folder `review`, and yield the lines of a status report.

    No workbook is written if the latest round has no decisions yet, or if no question is left.
    """
    sheets = (file for file in review.glob("*") if file.suffix.lower() in SHEET_SUFFIXES)
    rounds = {file: int(match[1]) for file in sheets if (match := ROUND.fullmatch(file.name))}
    number = max(rounds.values(), default=0)
    latest = read_decisions(file for file in rounds if rounds[file] == number)
    decided = [change for change in done.changes if change.rule == REVIEW]
    if done.rulings:
        yield (
            f"Your decisions cover {len(done.rulings)} mentions. They changed {len(decided)} of "
            f"them, and undid {_count_undone(done, decided)} automatic changes."
        )
        latest_ids = {decision.id for decision in latest}
        decided.sort(key=lambda change: change.question not in latest_ids)
        for change in decided[:CHANGES_SHOWN]:
            yield f"  {change.book}: {change.mention}: {change.old} → {change.new}"
        if len(decided) > CHANGES_SHOWN:
            yield f"  and {len(decided) - CHANGES_SHOWN} more, in {change_log}"
    waiting = [question.waiting for question in ranked if question.waiting]
    yield (
        f"Still open: {len(waiting)} questions about {sum(waiting)} mentions. "
        f"Applied by the rules and not yet checked: {len(ranked) - len(waiting)} rows."
    )
    if not ranked:
        yield "The review is finished."
        return
    path = review / f"round{number}.xlsx"
    if not latest and path in rounds:
        yield f"{path} has no decisions yet. To have it written anew, move it out of {review}."
    else:
        review.mkdir(parents=True, exist_ok=True)
        draft = review / ".partial-round.xlsx"
        written = write_workbook(draft, ranked, done.before, done.types)
        if written < len(ranked):
            yield f"This round has the first {written:,} rows. Later ones have the others."
        for next_number in count(number + 1):
            path = review / f"round{next_number}.xlsx"
            if move_if_free(draft, path):
                break
    yield (
        f"Open {path}, fill in `decision` from the top for as many rows as you like, and save it. "
        "Then run the same command again."
    )


def _count_undone(done: CorrectedCorpus, decided: Sequence[Change]) -> int:
    """Count the automatic changes that the reviewer rejected without giving other tags."""
    automatic = {(question.book, span) for question in done.asked for span in question.applied}
    retagged = {(change.book, change.token) for change in decided}
    undone = 0
    for ruling in done.rulings:
        was_rejected = (ruling.book, ruling.asked) in automatic and ruling.answer != ruling.asked
        if was_rejected and (ruling.book, ruling.asked.start) not in retagged:
            undone += 1
    return undone
