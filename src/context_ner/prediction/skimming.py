"""Finds the sentences in which no word looks like a name.

"Skimming" tags those sentences as all O, without running the model on them.
"""

from collections.abc import Sequence

from context_ner.corpus.capitals import words_like_names


def nameless_sentences(text: Sequence[Sequence[str]]) -> list[int]:
    """Return the indices of the sentences in which no word looks like a name.

    Their only capitals are those of words that open a sentence or a speech.
    """
    names = words_like_names(text)
    return [number for number, tokens in enumerate(text) if names.isdisjoint(tokens)]
