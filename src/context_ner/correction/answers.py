"""The words that a reviewer may write in `decision`."""

from context_ner.correction.book import NOTHING

ACCEPT = {"accept", "y", "yes", "true"}  # a spreadsheet may turn `true` into a truth value
REJECT = {"reject", "n", "no", "false"}
NO_ENTITY = "none"  # a spreadsheet may complete a typed O to an earlier ORG


def meaning_of(answer: str, proposed: str) -> str:
    """The same for two ways of saying the same about the tags `proposed`."""
    words = dict.fromkeys(ACCEPT, proposed.partition(" ")[0]) | dict.fromkeys(REJECT, "reject")
    return (words | {NO_ENTITY: NOTHING}).get(answer.lower(), answer).removeprefix("B-").lower()
