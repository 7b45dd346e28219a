"""Implements the oracle, which uses the gold tags to pick the most helpful context.

For each sentence, a heuristic proposes other sentences as candidates. The model then tags the
sentence once for each candidate, with that candidate as the only context. A candidate's "gain" is
the number of wrong tags without context, minus the number of wrong tags with the candidate. The
oracle keeps the k candidates with the highest gains.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from context_ner.corpus.documents import Document
from context_ner.files.storage import Format
from context_ner.prediction.tagger import Prediction, Tagger
from context_ner.retrieval.rankings import Rankings, first

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    """The state of the oracle's search for one sentence's context."""

    document: str
    sentence: int
    errors: int  # the number of wrong tags without context
    candidates: tuple[int, ...]  # if two have the same gain, the one that is listed first wins
    gains: list[int] = field(default_factory=list)  # one for each candidate tried so far

    def still_to_try(self, k: int) -> tuple[int, ...]:
        """Return the candidates to try next, or an empty tuple once the k best are known."""
        # The highest possible gain is `errors`, which means that a candidate corrects every wrong
        # tag. The search can therefore stop once k candidates have reached that gain.
        missing = max(0, k - self.gains.count(self.errors))
        return self.candidates[len(self.gains) :][:missing]

    def best(self, k: int, only_helpful: bool = False) -> list[int]:
        """Return the k candidates with the highest gains, among those tried so far.

        With `only_helpful`, a candidate is left out unless its gain is above 0.
        """
        by_gain = sorted(range(len(self.gains)), key=lambda index: -self.gains[index])
        return [self.candidates[n] for n in by_gain[:k] if self.gains[n] > 0 or not only_helpful]


SEARCHES = Format("oracle searches", 1, list[Search])


def start_searches(
    tagger: Tagger,
    documents: Sequence[Document],
    rankings: Rankings,
    candidates: int,
    is_scored: bool,
) -> list[Search]:
    """Tag each sentence without context, and return a new `Search` for each sentence.

    `is_scored` decides between candidates that have the same gain. If it is true, the candidate
    that the heuristic ranked higher wins. Otherwise the one that comes earlier in the document
    wins.
    """
    searches = []
    for document in documents:
        queries = [(document.name, index, ()) for index in range(len(document.sentences))]
        for alone in tagger.predict(queries, k=0):
            proposed = first(rankings[document.name][alone.sentence], candidates)
            in_tie_order = tuple(proposed if is_scored else sorted(proposed))
            errors = count_errors(alone, document)
            searches.append(Search(document.name, alone.sentence, errors, in_tie_order))
    return searches


def predict_with_oracle(
    tagger: Tagger,
    documents: Sequence[Document],
    searches: Sequence[Search],
    k: int,
    only_helpful: bool = False,
) -> list[Prediction]:
    """Tag each sentence, using its k best candidates together as the context.

    This function first tries more candidates until the k best are known. It records their gains in
    `searches`, which it therefore modifies.
    """
    by_name = {document.name: document for document in documents}
    while True:
        trials = [(search, other) for search in searches for other in search.still_to_try(k)]
        if not trials:
            break
        queries = [(search.document, search.sentence, (other,)) for search, other in trials]
        for (search, _), tried in zip(trials, tagger.predict(queries, k=1), strict=True):
            search.gains.append(search.errors - count_errors(tried, by_name[search.document]))
    log.info(f"k = {k}: tried {sum(len(search.gains) for search in searches)} candidates so far")
    kept = [(s.document, s.sentence, tuple(sorted(s.best(k, only_helpful)))) for s in searches]
    return tagger.predict(kept, k)


def picks_as_rankings(searches: Sequence[Search]) -> Rankings:
    """Return, for each sentence, the candidates that were tried, with the highest gain first.

    The first k entries of such a ranking are the context that the oracle picks for that k. This
    holds only for the values of k with which `predict_with_oracle` has run on these searches.
    """
    rankings: Rankings = {}
    for search in searches:
        rankings.setdefault(search.document, []).append(list(search.best(len(search.gains))))
    return rankings


def count_errors(prediction: Prediction, document: Document) -> int:
    gold = document.sentences[prediction.sentence].tags
    return sum(1 for tag, truth in zip(prediction.tags, gold, strict=True) if tag != truth)
