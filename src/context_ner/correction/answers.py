"""Defines the words that a reviewer may write in a review sheet's `decision` column."""

from context_ner.correction.book import NOTHING

ACCEPT = {"accept", "y", "yes", "true"}  # A spreadsheet may turn `true` into a truth value.
REJECT = {"reject", "n", "no", "false"}
NO_ENTITY = "none"  # This word means O, which a spreadsheet may autocomplete to an earlier ORG.


def meaning_of(answer: str, proposed: str) -> str:
    """Return a standard form of an answer to the `proposed` tags, so that synonyms are equal."""
    words = dict.fromkeys(ACCEPT, proposed.partition(" ")[0]) | dict.fromkeys(REJECT, "reject")
    return (words | {NO_ENTITY: NOTHING}).get(answer.lower(), answer).removeprefix("B-").lower()
