"""Detects decisions that a reviewer pasted into a workbook's hidden rows by accident.

In a review workbook, one visible row asks about a group of identical mentions. Under that row, each
mention has a hidden row, in which the reviewer can decide that mention alone. When the reviewer
pastes down the `decision` column, the paste also fills the hidden rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import multimode

from context_ner.correction.answers import meaning_of
from context_ner.correction.questions import ONE_MENTION
from context_ner.errors import UserError
from context_ner.files.spreadsheets import Row
from context_ner.files.workbooks import HIDDEN

MOST_LISTED = 20


def refuse_unseen_decisions(rows: Iterable[tuple[str, Row]]) -> None:
    """Raise a UserError if the decisions in hidden rows contradict the visible row above them."""
    questions: dict[str, tuple[str, Row]] = {}
    mentions: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    for where, row in rows:
        question, is_one, _ = row.get("id", "").partition(ONE_MENTION)
        if is_one:
            mentions[question].append((where, row))
        else:
            questions[question] = where, row
    faults = []
    for question, singles in mentions.items():
        where, row = questions.get(question) or (singles[0][0], {**singles[0][1], "decision": ""})
        shown = row.get("decision", "")
        if _contradict(shown, [single for _, single in singles]):
            unseen = multimode(single["decision"] for _, single in singles)[0]
            faults.append(
                f"{where} ({question}, {row.get('mention', '')!r}): the row says "
                f"{repr(shown) if shown else 'nothing'}, but the hidden rows of its single "
                f"mentions say {unseen!r}, and those rows would override it."
            )
    if faults:
        lines = faults[:MOST_LISTED]
        if len(faults) > MOST_LISTED:
            lines.append(f"{len(faults) - MOST_LISTED} more rows have the same conflict.")
        advice = (
            "Pasting down the column also fills the hidden rows. Show them with the + in the left "
            "margin, and clear their decisions. To keep the hidden decisions instead, clear the "
            "visible row's decision, and save with the hidden rows shown."
        )
        raise UserError("\n".join([*lines, advice]))


def _contradict(shown: str, singles: Sequence[Row]) -> bool:
    """Return whether the decisions in `singles` look pasted, and contradict the decision `shown`.

    `shown` is the decision in a group's visible row. `singles` are the rows of that group's
    mentions. A paste fills all of those rows, so they do not look pasted if any is blank. Nor do
    they look pasted if the reviewer has made all of them visible.

    If `shown` is blank, the rows contradict it only if they all agree and some are known to be
    hidden. That never happens in a CSV file, which does not record hidden rows.
    """
    answers = [meaning_of(row.get("decision", ""), row.get("proposed", "")) for row in singles]
    if not all(answers) or all(row.get(HIDDEN) == "" for row in singles):
        return False
    if shown:
        return meaning_of(shown, singles[0].get("proposed", "")) not in multimode(answers)
    return len(set(answers)) == 1 and any(row.get(HIDDEN) for row in singles)
