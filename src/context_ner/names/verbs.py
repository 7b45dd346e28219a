"""Judges from the verb next to a name whether the name refers to someone who speaks or acts."""

from collections.abc import Sequence

SPEECH = {
    *("said", "says", "cried", "asked", "replied", "answered", "exclaimed", "whispered"),
}
DEEDS = {
    # `says` is left out, because its subject may be a thing, as in `the Gazette says`.
    *SPEECH - {"says"},
    *("added", "bowed", "frowned", "glanced", "inquired", "knew", "laughed", "listened"),
    *("muttered", "nodded", "paused", "remarked", "sat", "shouted", "shrugged", "sighed"),
    *("smiled", "spoke", "stared", "thought", "told", "walked", "wept", "wished", "wrote"),
    *("laughs", "nods", "sighs", "sits", "smiles", "speaks"),
}


def speaks(words: Sequence[str], start: int, end: int) -> bool:
    """Tell whether the name in `words[start:end]` is a speaker.

    A speaker's name either follows a verb of speech, as in `said the Cook`, or opens a line of a
    play, as in `HAMLET:`.
    """
    before = [word.lower() for word in words[max(0, start - 2) : start]]
    if before[-1:] == ["the"]:
        before.pop()
    is_in_a_play = start == 0 and end < len(words) and words[end] in (":", ".")
    return is_in_a_play or not SPEECH.isdisjoint(before[-1:])


def acts(words: Sequence[str], end: int) -> bool:
    """Tell whether the name that ends at `end` is followed by a verb for a human action.

    An adverb or `had` may come between the name and the verb.
    """
    after = (word for word in words[end : end + 2] if not word.endswith("ly") and word != "had")
    return next(after, "") in DEEDS
