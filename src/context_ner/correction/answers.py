"""Defines the words that a reviewer may write in a review sheet's `decision` column."""

from context_ner.correction.book import NOTHING

# A spreadsheet may store a typed `true` as the Boolean TRUE, which is read back as the same word.
ACCEPT = {"accept", "y", "yes", "true"}
REJECT = {"reject", "n", "no", "false"}
# A reviewer can write `none` in place of the tag O. A spreadsheet may autocomplete a typed O to
# ORG, if ORG is already in the column.
NO_ENTITY = "none"


def meaning_of(answer: str, proposed: str) -> str:
    """Return a standard form of a reviewer's answer, so that equivalent answers compare equal.

    `proposed` holds the tags that the answer's row proposes. If it is "B-PER I-PER", for example,
    the answers "yes", "accept" and "PER" all give "per".
    """
    words = dict.fromkeys(ACCEPT, proposed.partition(" ")[0]) | dict.fromkeys(REJECT, "reject")
    return (words | {NO_ENTITY: NOTHING}).get(answer.lower(), answer).removeprefix("B-").lower()
