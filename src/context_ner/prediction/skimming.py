"""Spares the model the sentences that have nothing like a name, where it finds none in them."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise

from context_ner.corpus.capitals import looks_like_a_name
from context_ner.prediction.tagger import Tagger

log = logging.getLogger(__name__)

SAMPLE = 200
TOLERATED = 1  # sentences of the sample in which the model finds a name


def skim(tagger: Tagger, name: str, text: Sequence[Sequence[str]]) -> None:
    """Tells the tagger that they are all O, so that it never runs them.

    A sample goes first, because some models, types and scripts have names without capitals.
    """
    nameless = nameless_sentences(text)
    sample = set(nameless[:: max(1, len(nameless) // SAMPLE)])
    tried = tagger.predict([(name, number, ()) for number in sorted(sample)], k=0)
    if sum(set(prediction.tags) != {"O"} for prediction in tried) > TOLERATED:
        return
    if skipped := [number for number in nameless if number not in sample]:
        log.info(f"skipping {len(skipped)} sentences with nothing like a name")
    tagger.skip(name, skipped)


def nameless_sentences(text: Sequence[Sequence[str]]) -> list[int]:
    """Their only capitals are those of words that open a sentence or a speech."""
    words = {token for tokens in text for token in tokens}
    inside = {token for tokens in text for token in _after_a_word(tokens)}
    names = {word for word in words if looks_like_a_name(word, words, inside)}
    return [number for number, tokens in enumerate(text) if names.isdisjoint(tokens)]


def _after_a_word(tokens: Sequence[str]) -> Iterator[str]:
    return (token for before, token in pairwise(tokens) if before[0].isalnum())
