"""Retrievers that consult the model: they choose again among their heuristic's candidates.

They spend context only on the sentences that the model is unsure of, and see no gold tags.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

import numpy as np

from context_ner.corpus.capitals import is_capitalised
from context_ner.prediction.decoding import as_array, pool
from context_ner.prediction.tagger import Probabilities, Tagger
from context_ner.retrieval.rankings import Rankings, first

log = logging.getLogger(__name__)

Text = Sequence[Sequence[str]]  # a document's tokens, by sentence
Choices = dict[int, list[int]]  # for each sentence that gets context, what to give it first

SURE = 0.9  # the probability of a word's best tag


def guide(
    heuristic: str, tagger: Tagger, texts: Mapping[str, Text], rankings: Rankings, candidates: int
) -> Rankings:
    """The rankings to predict with. Those of a heuristic that has no guide stay as they are."""
    if not (choose := GUIDES.get(heuristic)):
        return rankings
    predictions = tagger.predict_alone()
    guided: Rankings = {}
    for name, text in texts.items():
        alone = [
            as_array(p.probabilities, tagger.labels) for p in predictions if p.document == name
        ]
        proposed = {
            sentence: first(ranking, candidates)
            for sentence, ranking in enumerate(rankings[name])
            if _unsure_words(text[sentence], alone[sentence])
        }
        chosen = choose(tagger, name, text, alone, proposed)
        guided[name] = [list(chosen.get(sentence, ())) for sentence in range(len(text))]
    given = sum(bool(ranking) for document in guided.values() for ranking in document)
    log.info(f"{given} of {len(predictions)} sentences get context")
    return guided


def follow_names(
    _tagger: Tagger, _name: str, text: Text, alone: Sequence[Probabilities], proposed: Choices
) -> Choices:
    """For each unsure word in turn, its mentions from the one where the model is surest."""

    def mentions(word: str, candidates: list[int]) -> list[int]:
        holding = [other for other in candidates if word in text[other]]
        return sorted(holding, key=lambda other: -alone[other][text[other].index(word)].max())

    chosen = {}
    for sentence, candidates in proposed.items():
        words = _unsure_words(text[sentence], alone[sentence])
        turns = zip_longest(*(mentions(word, candidates) for word in words))
        chosen[sentence] = list(dict.fromkeys(n for turn in turns for n in turn if n is not None))
    return chosen


def rerank(
    tagger: Tagger, name: str, text: Text, alone: Sequence[Probabilities], proposed: Choices
) -> Choices:
    """The oracle's search, with a consensus in place of the gold tags.

    The consensus is the mean over all the tries, pooled over the document.
    """
    queries = [(name, sentence, (other,)) for sentence in proposed for other in proposed[sentence]]
    tried = {
        (p.sentence, *p.context): as_array(p.probabilities, tagger.labels)
        for p in tagger.predict(queries, k=1)
    }
    means = [
        np.mean([rows, *(tried[sentence, other] for other in proposed.get(sentence, ()))], axis=0)
        for sentence, rows in enumerate(alone)
    ]
    consensus = pool(text, means, tagger.labels)
    chosen = {}
    for sentence, candidates in proposed.items():
        changes = {other: tried[sentence, other] - alone[sentence] for other in candidates}
        gains = {other: (change * consensus[sentence]).sum() for other, change in changes.items()}
        chosen[sentence] = sorted((n for n in gains if gains[n] > 0), key=lambda n: -gains[n])
    return chosen


def _unsure_words(tokens: Sequence[str], rows: Probabilities) -> list[str]:
    """The capitalised ones, from the least sure."""
    sureness = sorted(zip(rows.max(-1).tolist(), tokens, strict=True))
    return [token for best, token in sureness if best < SURE and is_capitalised(token)]


GUIDES: dict[str, Callable[[Tagger, str, Text, Sequence[Probabilities], Choices], Choices]] = {
    "names": follow_names,
    "reranker": rerank,
}
