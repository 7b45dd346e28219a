"""Finds the sentences in which no word looks like a name.

With the option `skim`, every word of such a sentence is tagged O without running the model.
"""

from collections.abc import Sequence

from context_ner.corpus.capitals import words_like_names


def nameless_sentences(text: Sequence[Sequence[str]]) -> list[int]:
    """Return the indices of the sentences in which no word looks like a name.

    Such a sentence may still have capital letters. For example, a single letter such as "I" does
    not look like a name. Neither does a common word such as "The" that is capitalised only at the
    start of a sentence or a quotation.
    """
    names = words_like_names(text)
    return [number for number, tokens in enumerate(text) if names.isdisjoint(tokens)]
