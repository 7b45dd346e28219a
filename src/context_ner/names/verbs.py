"""Tells from the verb beside a name whether its bearer speaks or acts as a person does."""

from collections.abc import Sequence

SPEECH = {
    *("said", "says", "cried", "asked", "replied", "answered", "exclaimed", "whispered"),
}
DEEDS = {
    *SPEECH - {"says"},  # things take this verb too, as in `the Gazette says`
    *("added", "bowed", "frowned", "glanced", "inquired", "knew", "laughed", "listened"),
    *("muttered", "nodded", "paused", "remarked", "sat", "shouted", "shrugged", "sighed"),
    *("smiled", "spoke", "stared", "thought", "told", "walked", "wept", "wished", "wrote"),
    *("laughs", "nods", "sighs", "sits", "smiles", "speaks"),
}


def speaks(words: Sequence[str], start: int, end: int) -> bool:
    """Tell whether the name follows a verb as in `said the Cook`, or opens a speech in a play."""
    before = [word.lower() for word in words[max(0, start - 2) : start]]
    if before[-1:] == ["the"]:
        before.pop()
    is_in_a_play = start == 0 and end < len(words) and words[end] in (":", ".")
    return is_in_a_play or not SPEECH.isdisjoint(before[-1:])


def acts(words: Sequence[str], end: int) -> bool:
    """Tell whether a person's verb follows the name that ends at `end`, perhaps after an adverb."""
    after = (word for word in words[end : end + 2] if not word.endswith("ly") and word != "had")
    return next(after, "") in DEEDS
