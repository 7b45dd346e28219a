"""Implements `names` and `reranker`, the two retrievers that consult the model.

Both give context only to the sentences that the model is unsure of. They use the same
interface as a user's own retriever, so they never see a gold tag.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from random import Random

import numpy as np

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.documents import Text
from context_ner.prediction.decoding import pool
from context_ner.prediction.retriever_callbacks import Model
from context_ner.prediction.tagger import Probabilities
from context_ner.retrieval.heuristics import HEURISTICS, SentenceWords
from context_ner.retrieval.rankings import first

SURE = 0.9  # the model is unsure of a word whose best tag has a lower probability than this


def names(text: Text, rng: Random, model: Model, candidates: int) -> Iterator[list[int]]:
    """Yield, for each sentence, other sentences that mention the words that the model is unsure of.

    The ranking takes one mention of each unsure word, then a second of each, and so on. A word's
    mentions are ordered from the one where the model is surest.
    """
    alone = model.predict_many((sentence, ()) for sentence in range(len(text)))

    def mentions(word: str, among: list[int]) -> list[int]:
        holding = [other for other in among if word in text[other]]
        return sorted(holding, key=lambda other: -alone[other][text[other].index(word)].max())

    for sentence, proposed in enumerate(_proposals("names", text, rng, alone, candidates)):
        words = _unsure_words(text[sentence], alone[sentence])
        turns = zip_longest(*(mentions(word, proposed) for word in words))
        yield list(dict.fromkeys(n for turn in turns for n in turn if n is not None))


def reranker(text: Text, rng: Random, model: Model, candidates: int) -> Iterator[list[int]]:
    """Yield, for each sentence, the candidates that bring its prediction nearer to a consensus.

    This is the oracle's search, with the consensus in place of the gold tags. Each candidate is
    tried alone. The consensus is the mean over all those tries, pooled over the document.
    """
    alone = model.predict_many((sentence, ()) for sentence in range(len(text)))
    proposed = _proposals("reranker", text, rng, alone, candidates)
    pairs = [(sentence, (other,)) for sentence, others in enumerate(proposed) for other in others]
    answers = iter(model.predict_many(pairs))
    tried = [{other: next(answers) for other in others} for others in proposed]
    means = [np.mean([rows, *tried[n].values()], axis=0) for n, rows in enumerate(alone)]
    for n, consensus in enumerate(pool(text, means, model.labels)):
        gains = {other: ((rows - alone[n]) * consensus).sum() for other, rows in tried[n].items()}
        yield sorted((other for other in gains if gains[other] > 0), key=lambda each: -gains[each])


def _proposals(
    heuristic: str, text: Text, rng: Random, alone: Sequence[Probabilities], candidates: int
) -> list[list[int]]:
    """Return each sentence's candidates. A sentence that the model is sure of gets none."""
    rankings = HEURISTICS[heuristic].rank(
        [SentenceWords(tuple(tokens), ()) for tokens in text], rng
    )
    return [
        first(ranking, candidates) if _unsure_words(tokens, rows) else []
        for ranking, tokens, rows in zip(rankings, text, alone, strict=True)
    ]


def _unsure_words(tokens: Sequence[str], rows: Probabilities) -> list[str]:
    """Return the capitalised words that the model is unsure of, with the least sure first."""
    sureness = sorted(zip(rows.max(-1).tolist(), tokens, strict=True))
    return [token for best, token in sureness if best < SURE and is_capitalised(token)]
