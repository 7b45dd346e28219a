"""Ranks sentences exactly as rank-bm25's BM25Okapi does, but fast enough for a whole novel.

Ranking has two stages. The first stage computes approximate scores in float32, called
"quick scores", which rule out most sentences. The second stage computes exact scores for the
remaining sentences, called "contenders". The exact scores equal those of rank-bm25, bit for bit.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

# The contributions of the most common tokens to the quick scores are computed in one matrix
# product. This constant is the number of tokens that are treated in that way.
COMMON_TOKENS = 16
QUERIES_AT_ONCE = 16
# To find the contenders cheaply, `_contenders` divides the sentences into this many groups, and
# derives a cut-off score from the top score of each group.
GROUPS = 512
# Quick scores have rounding errors, so the cut-off score is lowered by a safety margin. The margin
# is this share of the query's largest possible score, which far exceeds any float32 rounding error.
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
        # `postings` maps a token to three arrays: the indices of the sentences that contain it, its
        # BM25 weight in each of those sentences, and the same weights in float32. `reach` maps a
        # token to its largest absolute weight, which is the most that one occurrence in a query can
        # change a score.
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
        """Use each sentence in turn as the query, and yield the `count` highest-scoring sentences.

        Each result lists sentence indices, with the highest score first. If two sentences have the
        same score, the earlier sentence comes first.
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

        On entry, `quick` holds each sentence's score for the common tokens of the query only. This
        method adds the scores for the query's other tokens to `quick`, in place.
        """
        for token in query:
            if token not in self.row_of:
                np.add.at(quick, self.postings[token][0], self.postings[token][2])
        # Take the top score of each group, and let the cut-off be the `count`-th highest of those.
        # At least `count` sentences reach that cut-off, so no sentence below it can be among the
        # best.
        whole = len(quick) // GROUPS * GROUPS
        tops = quick[:whole].reshape(-1, GROUPS).max(0) if whole else quick
        place = max(0, len(tops) - count)
        slack = ROUNDING * sum(self.reach[token] for token in query)
        return np.flatnonzero(quick >= np.partition(tops, place)[place] - slack)

    def _exact_scores(self, query: Sequence[str], among: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return rank-bm25's scores for the sentences whose indices are in `among`.

        The tokens' weights are added in the order of the query, as rank-bm25 adds them. Another
        order would give different floating-point rounding.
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
