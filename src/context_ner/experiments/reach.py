"""Tests how distant the useful context is.

A reach limits retrieval and pooling to parts of a document that have at most that many words. Each
limit in the config's `reach` is one experiment.
"""

from context_ner.experiments.experiment import Experiment, no_claims

REACH = "reach"  # a mode is this word followed by a number of words, as in reach3000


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
    """Return the number of words in the name of a reach, or None for any other mode."""
    words = mode.removeprefix(REACH)
    return int(words) if words != mode and words.isdigit() else None
