"""Tests how far away from a sentence its useful context lies.

A reach is a limit in words. Each document is cut into parts of at most that many words, and a
sentence gets context only from its own part. Pooling, which averages the model's probabilities over
the mentions of a word, also stays within one part. Each number in the setting `reach` gives one
experiment.
"""

from context_ner.experiments.experiment import Experiment, no_claims

# The name of each experiment is this prefix followed by a number of words, as in "reach3000".
REACH = "reach"


def within_reach(words: int) -> Experiment:
    return Experiment(
        name=f"{REACH}{words}",
        label=f"within {words:,} words",
        description=f"Retrieval and pooling stay within parts of at most {words:,} words.",
        reach=words,
        allows_packed_inputs=True,
        claims=no_claims,
    )


def reach_of(mode: str) -> int | None:
    """Return the number of words in a name such as "reach3000", or None for any other name."""
    words = mode.removeprefix(REACH)
    return int(words) if words != mode and words.isdigit() else None
