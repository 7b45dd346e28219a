"""Implements `names` and `reranker`, two retrievers that use the NER model's predictions.

A retriever ranks other sentences as context for each sentence. These two work in two stages. First,
the function of the same name in retrieval/heuristics.py proposes sentences, which are called
"candidates". The function in this file then uses the model to choose among the candidates.

Both retrievers give context only to a sentence with an "unsure word". That is a capitalised word
whose likeliest tag has a probability below SURE when the model reads the sentence without context.

Both have the same interface as a retriever that a user writes, so they never see a gold tag.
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

SURE = 0.9  # the model is unsure of a word if its likeliest tag has a probability below this value


def names(text: Text, rng: Random, model: Model, candidates: int) -> Iterator[list[int]]:
    """Yield, for each sentence, a ranking of the candidates that contain one of its unsure words.

    Each unsure word gets a list of the candidates that contain it. That list starts with the
    candidate in which the model is most confident of the word's tag. The ranking takes the first
    entry of every list, then the second entry of every list, and so on.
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
    """Yield, for each sentence, the candidates that move its prediction towards a consensus.

    The "consensus" is an estimate of the gold tags, which is computed in three steps. First, the
    model tags each sentence without context, and once with each candidate as the only context.
    Second, those predictions are averaged. Third, `pool` mixes each capitalised word's averaged
    probabilities with their mean over the word's mentions in the document.

    The candidate that moves the prediction furthest towards the consensus is ranked first. The
    oracle in oracle.py chooses context in a similar way, but it uses the real gold tags.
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
    """Return each sentence's candidates, or an empty list for a sentence with no unsure word."""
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
