"""rank-bm25's BM25Okapi, to the last bit, but scoring only the sentences that hold each token."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rank_bm25 import BM25Okapi


class Bm25:
    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        okapi = BM25Okapi(sentences)
        occurrences = defaultdict(list)
        for index, counts in enumerate(okapi.doc_freqs):
            for token, count in counts.items():
                occurrences[token].append((index, count))
        lengths = okapi.k1 * (1 - okapi.b + okapi.b * np.array(okapi.doc_len) / okapi.avgdl)
        self.size = len(sentences)
        self.postings = {}
        for token, pairs in occurrences.items():
            indices, counts = np.array(pairs).T.copy()
            saturation = counts * (okapi.k1 + 1) / (counts + lengths[indices])
            self.postings[token] = indices, okapi.idf[token] * saturation

    def best(self, query: Sequence[str], count: int) -> list[int]:
        """Best first; of equals, the earlier. The query's tokens must occur in the sentences."""
        indices, weights = zip(*(self.postings[token] for token in query), strict=True)
        scores = np.bincount(np.concatenate(indices), np.concatenate(weights), self.size)
        place = max(0, self.size - count)
        contenders = np.flatnonzero(scores >= np.partition(scores, place)[place])
        best: list[int] = contenders[
            np.argsort(-scores[contenders], kind="stable")[:count]
        ].tolist()
        return best
