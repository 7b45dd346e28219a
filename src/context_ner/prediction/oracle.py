"""The oracle: keeps the candidates that fix most of a sentence's wrong tags."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from context_ner.corpus.documents import Document
from context_ner.files.storage import Format
from context_ner.prediction.tagger import Prediction, Query, Tagger
from context_ner.retrieval.rankings import Context, Rankings, first

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    """How far the oracle has got with one sentence."""

    document: str
    sentence: int
    errors: int  # wrong tags without context
    candidates: tuple[int, ...]  # in the order that breaks ties
    gains: list[int] = field(default_factory=list)  # of the candidates tried so far

    def still_to_try(self, k: int) -> tuple[int, ...]:
        # No candidate can gain more than `errors`, so k that gain as much end the search.
        missing = max(0, k - self.gains.count(self.errors))
        return self.candidates[len(self.gains) :][:missing]

    def best(self, k: int, only_helpful: bool = False) -> list[int]:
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
    searches = []
    for document in documents:
        queries = [(document.name, index, ()) for index in range(len(document.sentences))]
        for alone in tagger.predict(queries, k=0):
            proposed = first(rankings[document.name][alone.sentence], candidates)
            in_tie_order = tuple(proposed if is_scored else sorted(proposed))
            errors = _count_errors(alone, document)
            searches.append(Search(document.name, alone.sentence, errors, in_tie_order))
    return searches


def predict_with_oracle(
    tagger: Tagger,
    documents: Sequence[Document],
    searches: Sequence[Search],
    k: int,
    only_helpful: bool = False,
) -> list[Prediction]:
    """Takes the searches as far as this k needs, then tags with the k best together."""
    by_name = {document.name: document for document in documents}
    while trials := [(search, other) for search in searches for other in search.still_to_try(k)]:
        queries = [(search.document, search.sentence, (other,)) for search, other in trials]
        for (search, _), tried in zip(trials, tagger.predict(queries, k=1), strict=True):
            search.gains.append(search.errors - _count_errors(tried, by_name[search.document]))
    log.info(f"k = {k}: tried {sum(len(search.gains) for search in searches)} candidates so far")
    kept = [(s.document, s.sentence, tuple(sorted(s.best(k, only_helpful)))) for s in searches]
    return tagger.predict(kept, k)


def predict_greedily(
    tagger: Tagger, documents: Sequence[Document], searches: Sequence[Search], ks: Sequence[int]
) -> Iterator[Prediction]:
    """Adds, k times, the candidate that leaves the fewest wrong tags beside those already chosen.

    It then stops after the step that left the fewest, which may be before the first.
    """
    by_name = {document.name: document for document in documents}
    walks = [_Walk(search, search.errors) for search in searches]
    for k in range(1, max(ks) + 1):
        options = [(walk, walk.next_steps()) for walk in walks]
        queries = [walk.query(step) for walk, steps in options for step in steps]
        wrong = (_count_errors(p, by_name[p.document]) for p in tagger.predict(queries, k))
        for walk, steps in options:
            if errors := list(islice(wrong, len(steps))):
                walk.take(steps[errors.index(min(errors))], min(errors))
        if k in ks:
            yield from tagger.predict([walk.query(walk.kept) for walk in walks], k)


@dataclass
class _Walk:
    """How far the greedy oracle has got with one sentence."""

    search: Search
    errors: int  # with `kept`
    chosen: Context = ()
    kept: Context = ()

    def next_steps(self) -> list[Context]:
        if not self.errors:
            return []
        if not self.chosen:  # the oracle's own search has tried each alone
            return [(best,) for best in self.search.best(1)]
        others = (other for other in self.search.candidates if other not in self.chosen)
        return [tuple(sorted((*self.chosen, other))) for other in others]

    def take(self, step: Context, errors: int) -> None:
        self.chosen = step
        if errors < self.errors:
            self.errors, self.kept = errors, step

    def query(self, context: Context) -> Query:
        return self.search.document, self.search.sentence, context


def picks_as_rankings(searches: Sequence[Search]) -> Rankings:
    """At each k that was searched for, they give the oracle's own context."""
    rankings: Rankings = {}
    for search in searches:
        rankings.setdefault(search.document, []).append([*search.best(len(search.gains))])
    return rankings


def _count_errors(prediction: Prediction, document: Document) -> int:
    gold = document.sentences[prediction.sentence].tags
    return sum(tag != truth for tag, truth in zip(prediction.tags, gold, strict=True))
