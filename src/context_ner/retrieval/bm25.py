"""Ranks sentences exactly as rank-bm25's BM25Okapi does, but fast enough for a whole novel.

Quick scores in float32 first rule out most sentences. The remaining sentences, the "contenders",
are then scored exactly, and those scores match rank-bm25's to the last bit.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

COMMON_TOKENS = 16  # this many of the commonest tokens get their quick scores in one matrix product
QUERIES_AT_ONCE = 16
GROUPS = 512  # sentences are dealt into this many groups, to find a cut-off score cheaply
# The allowance for rounding in a quick score, as a share of the query's largest possible score. It
# is far more than float32 can be off by.
ROUNDING = 1e-4


class Bm25:
    """A BM25 index of one document's sentences."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        okapi = BM25Okapi(sentences)
        occurrences = defaultdict(list)
        for index, counts in enumerate(okapi.doc_freqs):
            for token, count in counts.items():
                occurrences[token].append((index, count))
        lengths = okapi.k1 * (1 - okapi.b + okapi.b * np.array(okapi.doc_len) / okapi.avgdl)
        self.sentences = sentences
        # For each token, `postings` has the sentences that contain it, and its weights there in
        # float64 and in float32. `reach` has the most that the token can change a score by.
        self.postings, self.reach = {}, {}
        for token, pairs in occurrences.items():
            indices, counts = np.array(pairs).T.copy()
            weights = okapi.idf[token] * (counts * (okapi.k1 + 1) / (counts + lengths[indices]))
            self.postings[token] = indices, weights, weights.astype(np.float32)
            self.reach[token] = float(np.abs(weights).max())
        common = sorted(occurrences, key=lambda token: -len(occurrences[token]))[:COMMON_TOKENS]
        self.row_of = {token: row for row, token in enumerate(common)}
        self.common = np.zeros((len(common), len(sentences)))
        for token, row in self.row_of.items():
            self.common[row, self.postings[token][0]] = self.postings[token][1]

    def best_for_each(self, count: int) -> Iterator[list[int]]:
        """Yield the `count` best sentences for each sentence as the query, with the best first.

        Of two sentences with equal scores, the earlier comes first.
        """
        common = self.common.astype(np.float32)
        waiting = iter(dict.fromkeys(map(tuple, self.sentences)))
        best: dict[tuple[str, ...], NDArray[np.intp]] = {}
        for sentence in map(tuple, self.sentences):
            if sentence not in best:
                queries = list(islice(waiting, QUERIES_AT_ONCE))
                counts = [[query.count(token) for token in self.row_of] for query in queries]
                for query, quick in zip(queries, np.array(counts, "float32") @ common, strict=True):
                    contenders = self._contenders(query, quick, count)
                    scores = self._exact_scores(query, contenders)
                    best[query] = contenders[np.argsort(-scores, kind="stable")[:count]]
            yield best[sentence].tolist()

    def _contenders(
        self, query: Sequence[str], quick: NDArray[np.float32], count: int
    ) -> NDArray[np.intp]:
        """Return the sentences whose quick scores might put them among the `count` best.

        `quick` comes with the scores of the common tokens. The other tokens are added to it here.
        """
        for token in query:
            if token not in self.row_of:
                np.add.at(quick, self.postings[token][0], self.postings[token][2])
        # If the top scores of `count` groups all reach a value, then at least `count` sentences do.
        # That value is therefore a safe cut-off.
        whole = len(quick) // GROUPS * GROUPS
        tops = quick[:whole].reshape(-1, GROUPS).max(0) if whole else quick
        place = max(0, len(tops) - count)
        slack = ROUNDING * sum(self.reach[token] for token in query)
        return np.flatnonzero(quick >= np.partition(tops, place)[place] - slack)

    def _exact_scores(self, query: Sequence[str], among: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return rank-bm25's scores for the sentences `among`.

        Tokens are added in the query's order, because another order would round differently.
        """
        scores = np.zeros(len(among))
        for token in query:
            if token in self.row_of:
                scores += self.common[self.row_of[token]][among]
            else:
                indices, weights, _ = self.postings[token]
                places = indices.searchsorted(among)
                is_there = indices.take(places, mode="clip") == among
                # The mask zeroes the weight for each sentence that lacks the token.
                scores += weights.take(places, mode="clip") * is_there
        return scores
