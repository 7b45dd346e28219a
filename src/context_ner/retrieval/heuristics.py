"""Defines the retrieval heuristics, which are the rules that pick a sentence's context.

A heuristic reads one document and yields a "ranking" for each sentence. A ranking holds the indices
of other sentences, best first. An experiment with k context sentences takes the first k entries of
the ranking. "Retriever" is another word for a heuristic.

To add a heuristic, write a function and put it in HEURISTICS.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from random import Random
from typing import Literal

import numpy as np

from context_ner.corpus.capitals import is_capitalised, looks_like_a_name
from context_ner.retrieval.bm25 import Bm25
from context_ner.retrieval.groups import MOST_SENTENCES, by_rarest_name, rank_within_groups

# Every ranking is cut to at most this many entries, whatever values of k a study uses. Testing a
# new k therefore changes no ranking, and no model has to be retrained.
DEPTH = MOST_SENTENCES - 1
LOCAL_DISTANCE = 6
NOUN_PREFIXES = ("NN", "NOUN", "PROPN")  # Penn Treebank and Universal Dependencies
BASELINE = "none"
PASSAGE = "passage"
EMBEDDINGS = "embeddings"

# An entry of None counts as one of the first k entries, but adds no sentence to the context.
Ranking = Sequence[int | None]


@dataclass(frozen=True)
class SentenceWords:
    """A sentence's tokens and parts of speech, without the gold tags that no heuristic may see."""

    tokens: tuple[str, ...]
    pos: tuple[str, ...]


@dataclass(frozen=True)
class Heuristic:
    """A ranking function, with the facts that a study needs in order to run it."""

    rank: Callable[[Sequence[SentenceWords], Random], Iterable[Ranking]]
    kind: Literal["baseline", "local", "global", "guided", "own"]
    # Whether the rankings are random, so that each repetition of a study draws new ones.
    is_random: bool = False
    needs_pos: bool = False  # whether it needs parts of speech
    needs_capitals: bool = False  # whether it recognises names by their capitals
    # An oracle uses the gold tags to pick the most helpful of a heuristic's sentences. If this
    # field is true, the oracle breaks ties by the heuristic's ranking. Otherwise it uses document
    # order.
    is_scored: bool = False
    k_step: int = 1  # k must be a multiple of this number
    # Whether the heuristic divides a document into groups of sentences that are context for one
    # another. At k = DEPTH, a model that reads running text can tag a whole group in one input.
    is_grouped: bool = False


def none(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    for _ in sentences:
        yield []


def before(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    for index in range(len(sentences)):
        yield range(index - 1, -1, -1)


def after(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    for index in range(len(sentences)):
        yield range(index + 1, len(sentences))


def surrounding(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    """Yield each sentence's neighbours in the order 1 before, 1 after, 2 before, and so on."""
    for index in range(len(sentences)):
        pairs = ((index - step, index + step) for step in range(1, DEPTH // 2 + 1))
        yield [other if 0 <= other < len(sentences) else None for pair in pairs for other in pair]


def random(sentences: Sequence[SentenceWords], rng: Random) -> Iterator[Ranking]:
    for index in range(len(sentences)):
        drawn = rng.sample(range(len(sentences)), min(DEPTH + 1, len(sentences)))
        yield [other for other in drawn if other != index]


def samenoun(sentences: Sequence[SentenceWords], rng: Random) -> Iterator[Ranking]:
    """Yield, for each sentence, a random sample of other sentences that contain a noun from it."""
    holders = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for token in set(sentence.tokens):
            holders[token].append(index)
    containing = {token: np.array(indices) for token, indices in holders.items()}
    for index, sentence in enumerate(sentences):
        is_candidate = np.zeros(len(sentences), dtype=bool)
        for token, pos in zip(sentence.tokens, sentence.pos, strict=True):
            if pos.startswith(NOUN_PREFIXES):
                is_candidate[containing[token]] = True
        is_candidate[index] = False
        candidates = np.flatnonzero(is_candidate)
        yield candidates[rng.sample(range(len(candidates)), min(DEPTH, len(candidates)))].tolist()


def bm25(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    return _bm25_beyond(sentences, distance=0)


def bm25_restricted(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    """Rank as `bm25` does, but leave out the LOCAL_DISTANCE nearest sentences on each side."""
    return _bm25_beyond(sentences, LOCAL_DISTANCE)


def _bm25_beyond(sentences: Sequence[SentenceWords], distance: int) -> Iterator[Ranking]:
    index = Bm25([sentence.tokens for sentence in sentences])
    for position, best_first in enumerate(index.best_for_each(DEPTH + 2 * distance + 1)):
        yield [other for other in best_first if abs(other - position) > distance]


def passage(sentences: Sequence[SentenceWords], _rng: Random) -> Iterable[Ranking]:
    """Divide the document into groups of consecutive sentences.

    A sentence's ranking holds the other sentences of its group, nearest first.
    """
    text = [sentence.tokens for sentence in sentences]
    return rank_within_groups(text, range(len(text)))


def concordance(sentences: Sequence[SentenceWords], _rng: Random) -> Iterable[Ranking]:
    """Divide the document into groups that bring together sentences with the same name.

    A sentence's ranking holds the other sentences of its group.
    """
    text = [sentence.tokens for sentence in sentences]
    return rank_within_groups(text, by_rarest_name(text))


def names(sentences: Sequence[SentenceWords], _rng: Random) -> Iterator[Ranking]:
    """Yield, for each sentence, the other sentences that contain one of its capitalised words.

    Each capitalised word that looks like a name gets a list of the other sentences that contain it.
    The ranking takes one sentence from each list in turn, starting with the list of the rarest
    word.

    Within a list, sentences that have the word in mid-sentence come before sentences that only
    start with it. The reason is that a capital at the start of a sentence is no evidence of a name.
    """
    inside: dict[str, list[int]] = defaultdict(list)
    opening: dict[str, list[int]] = defaultdict(list)
    for index, sentence in enumerate(sentences):
        start = next((n for n, token in enumerate(sentence.tokens) if token[0].isalnum()), 0)
        for word in _capitalised_words(sentence):
            if word in sentence.tokens[start + 1 :]:
                inside[word].append(index)
            else:
                opening[word].append(index)
    words = {token for sentence in sentences for token in sentence.tokens}
    mid_sentence = set(inside)
    for index, sentence in enumerate(sentences):
        found = [
            w for w in _capitalised_words(sentence) if looks_like_a_name(w, words, mid_sentence)
        ]
        found.sort(key=lambda word: len(inside[word]) + len(opening[word]))
        yield _in_turns(
            (other for other in chain(inside[word], opening[word]) if other != index)
            for word in found
        )


def reranker(sentences: Sequence[SentenceWords], rng: Random) -> Iterator[Ranking]:
    """Merge the rankings of `names`, `surrounding` and `bm25`, taking from each in turn."""
    sources = (heuristic(sentences, rng) for heuristic in (names, surrounding, bm25))
    return map(_in_turns, zip(*sources, strict=True))


def _capitalised_words(sentence: SentenceWords) -> list[str]:
    return [t for t in dict.fromkeys(sentence.tokens) if is_capitalised(t) and len(t) > 1]


def _in_turns(rankings: Iterable[Iterable[int | None]]) -> Ranking:
    """Merge rankings by taking one sentence from each in turn, without repeats."""
    turns = zip_longest(*(islice(ranking, DEPTH) for ranking in rankings))
    return list(dict.fromkeys(index for turn in turns for index in turn if index is not None))


HEURISTICS = {
    "none": Heuristic(none, "baseline"),
    "before": Heuristic(before, "local"),
    "after": Heuristic(after, "local"),
    "surrounding": Heuristic(surrounding, "local", k_step=2),
    "random": Heuristic(random, "global", is_random=True),
    "samenoun": Heuristic(samenoun, "global", is_random=True, needs_pos=True),
    "bm25": Heuristic(bm25, "global", is_scored=True),
    "bm25_restricted": Heuristic(bm25_restricted, "global", is_scored=True),
    "passage": Heuristic(passage, "local", is_grouped=True),
    "concordance": Heuristic(concordance, "global", needs_capitals=True, is_grouped=True),
    # `none` is only a placeholder in this entry. model/embeddings.py computes the real rankings.
    EMBEDDINGS: Heuristic(none, "global", is_scored=True),
    # The next two functions only propose candidate sentences. At prediction time,
    # prediction/guided_retrieval.py uses the NER model to choose among those candidates.
    "names": Heuristic(names, "guided", needs_capitals=True, is_scored=True),
    "reranker": Heuristic(reranker, "guided", needs_capitals=True, is_scored=True),
}


# This entry describes any retriever that a user wrote. Its function `random` is used only if the
# user's retriever needs the NER model's predictions. The context for training is chosen before the
# model exists, so such a retriever cannot run then, and training gets random sentences instead. For
# the same reason, training with `names` or `reranker` uses their unfiltered candidates.
OWN = Heuristic(random, "own", is_random=True, is_scored=True)


def heuristic_named(name: str) -> Heuristic:
    """Return the entry of HEURISTICS with this name, or OWN for a user's `module:function`."""
    return HEURISTICS.get(name, OWN)


def in_usual_order(heuristics: Iterable[str]) -> list[str]:
    """Sort heuristic names in the order of HEURISTICS, with users' own retrievers at the end."""
    given = set(heuristics)
    return [name for name in HEURISTICS if name in given] + sorted(given - HEURISTICS.keys())
