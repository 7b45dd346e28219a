"""A paste down the column also fills the rows of single mentions, which the reviewer cannot see."""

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
        if _contradict(shown := row.get("decision", ""), [single for _, single in singles]):
            unseen = multimode(single["decision"] for _, single in singles)[0]
            faults.append(
                f"{where} ({question}, {row.get('mention', '')!r}): the row says "
                f"{repr(shown) if shown else 'nothing'}, but the hidden rows of its single "
                f"mentions say {unseen!r}, and would win."
            )
    if faults:
        more = [f"So it is with {len(faults) - MOST_LISTED} more rows."] * (
            len(faults) > MOST_LISTED
        )
        advice = (
            "A paste down the column fills those too. Open each such row with the + in the left "
            "margin, and clear its mentions' decisions. To keep them, clear the row's own, and "
            "save with the row open."
        )
        raise UserError("\n".join([*faults[:MOST_LISTED], *more, advice]))


def _contradict(shown: str, singles: Sequence[Row]) -> bool:
    """A paste leaves none of them blank. A CSV file no longer tells which were hidden."""
    answers = [meaning_of(row.get("decision", ""), row.get("proposed", "")) for row in singles]
    if not all(answers) or all(row.get(HIDDEN) == "" for row in singles):
        return False
    if shown:
        return meaning_of(shown, singles[0].get("proposed", "")) not in multimode(answers)
    return len(set(answers)) == 1 and any(row.get(HIDDEN) for row in singles)
