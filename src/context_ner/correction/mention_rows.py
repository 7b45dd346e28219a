"""Detects decisions that were pasted into a workbook's hidden rows by accident.

Under a question's row, a workbook has a hidden row for each single mention. A paste down the
`decision` column also fills those rows, which the reviewer cannot see.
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
    """Refuse a sheet in which hidden rows contradict the row that the reviewer sees."""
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
                f"mentions say {unseen!r}, and would win."
            )
    if faults:
        lines = faults[:MOST_LISTED]
        if len(faults) > MOST_LISTED:
            lines.append(f"{len(faults) - MOST_LISTED} more rows have the same conflict.")
        advice = (
            "A paste down the column fills those too. Open each such row with the + in the left "
            "margin, and clear its mentions' decisions. To keep them, clear the row's own, and "
            "save with the row open."
        )
        raise UserError("\n".join([*lines, advice]))


def _contradict(shown: str, singles: Sequence[Row]) -> bool:
    """Return whether the rows of single mentions look pasted and contradict the `shown` decision.

    A paste leaves none of those rows blank. A CSV file does not record which rows were hidden, so
    its rows count only against a decision that is filled in.
    """
    answers = [meaning_of(row.get("decision", ""), row.get("proposed", "")) for row in singles]
    if not all(answers) or all(row.get(HIDDEN) == "" for row in singles):
        return False
    if shown:
        return meaning_of(shown, singles[0].get("proposed", "")) not in multimode(answers)
    return len(set(answers)) == 1 and any(row.get(HIDDEN) for row in singles)
