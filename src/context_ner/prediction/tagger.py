"""Tags sentences in their context, and defines the form in which predictions are stored.

A "packed" input, which some models use, holds a sentence and its context as one running text. The
model tags all the sentences of a packed input at once.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from context_ner.corpus.tags import all_to_bio, in_iob2
from context_ner.errors import UserError
from context_ner.files.storage import Format
from context_ner.prediction.inputs import Frame, Input, Pieces, Sides, build_inputs
from context_ner.prediction.packing import group_of, pack, word_means
from context_ner.prediction.schemes import Scheme, Types
from context_ner.retrieval.rankings import Context, Rankings, context_at
from context_ner.seeds import derive_seed

# A query is a request to tag one sentence. It holds the document's name, the index of the sentence,
# and the indices of the sentences to use as context.
Query = tuple[str, int, Context]
Probabilities = NDArray[np.floating]  # a row for each word, and a column for each label
# A classifier is a function that runs the model. It returns one row of probabilities for each
# position that an input lists in its field `read_at`. The rows are in the order of the inputs.
Classifier = Callable[[Sequence[Input]], Probabilities]
Chances = tuple[dict[str, float], ...]  # for each word, the probability of each tag except O
Rearrangement = Callable[[list[Pieces], list[Pieces], Random], Sides]

# Probabilities below this value are not stored. Leaving them out shrinks a file of predictions to a
# tenth of its size.
NEGLIGIBLE = 0.001


@dataclass(frozen=True)
class Prediction:
    """The model's tags and probabilities for one sentence with one context."""

    document: str
    sentence: int
    k: int
    context: Context
    tags: tuple[str, ...]
    probabilities: Chances
    truncated: bool


PREDICTIONS = Format("predictions", 1, list[Prediction])

# A function that takes the indices of sentences, and returns the model's predictions for them.
Read = Callable[[Sequence[int]], Sequence[Prediction]]


class Tagger:
    """Tags sentences in context, and caches the results so that no query runs the model twice."""

    def __init__(
        self,
        documents: Mapping[str, Sequence[Pieces]],
        frame: Frame,
        labels: Sequence[str],
        classify: Classifier,
        types: Types | None = None,
    ) -> None:
        self.documents = documents
        self.frame = frame
        self.scheme = Scheme(labels, types)
        self.labels = self.scheme.labels
        self.classify = classify
        # The cache maps a query to the predicted tags, their probabilities, and a flag that tells
        # whether the input was truncated.
        self.known: dict[Query, tuple[tuple[str, ...], Chances, bool]] = {}
        self.skipped: set[tuple[str, int]] = set()
        self._rearrange: Rearrangement | None = None

    def skip(self, name: str, sentences: Iterable[int]) -> None:
        """Make later predictions tag every word of these sentences as O, without the model.

        `name` is the name of the document. The sentences are skipped whatever their context is.
        """
        self.skipped.update((name, sentence) for sentence in sentences)

    def rearrange_context(self, rearrange: Rearrangement) -> None:
        """Pass the context of all later queries through `rearrange` before the model reads it.

        `rearrange` gets three arguments: the context sentences before the sentence to be tagged,
        those after it, and a random generator. The generator's seed depends only on the document's
        name and the sentence's index. `rearrange` returns two lists: the context to put before the
        sentence, and the context to put after it.
        """
        if self.frame.is_packed:
            raise UserError(
                "This model's context cannot be rearranged, because it reads a sentence and its "
                "context as one running text. Use this control only with a model that the study "
                "trains without `training.packed`."
            )
        self._rearrange = rearrange
        # Cached predictions that used context are now out of date, so we keep only the others.
        self.known = {query: known for query, known in self.known.items() if not query[2]}

    def remember(self, predictions: Iterable[Prediction]) -> None:
        """Add earlier predictions to the cache, so that the model need not compute them again."""
        for old in predictions:
            query = old.document, old.sentence, old.context
            self.known[query] = old.tags, old.probabilities, old.truncated

    def predict(self, queries: Sequence[Query], k: int) -> list[Prediction]:
        """Return a prediction for each query.

        `k` is the number of context sentences that the experiment asked for. It is only copied into
        each prediction, and has no effect on the context that the model reads.
        """
        new = [query for query in dict.fromkeys(queries) if self._needs_the_model(query)]
        if new:
            self._read(new)
        for query in queries:
            if query[:2] in self.skipped:
                words = self._words_in(query)
                self.known[query] = ("O",) * words, ({},) * words, False
        return [
            Prediction(name, sentence, k, context, *self.known[name, sentence, context])
            for name, sentence, context in queries
        ]

    def predict_alone(self) -> list[Prediction]:
        """Return a prediction for every sentence, without context."""
        lengths = {name: len(sentences) for name, sentences in self.documents.items()}
        return self.predict([(name, n, ()) for name in lengths for n in range(lengths[name])], k=0)

    def wordpieces(self, queries: Iterable[Query]) -> int:
        """Return how many wordpieces the model must read to answer these queries."""
        inputs = self._inputs({query for query in queries if query[:2] not in self.skipped})
        return sum(len(part.rows) for parts in inputs.values() for part in parts)

    def _needs_the_model(self, query: Query) -> bool:
        return query not in self.known and query[:2] not in self.skipped

    def _words_in(self, query: Query) -> int:
        name, sentence, _ = query
        return len(self.documents[name][sentence].word_ends)

    def _answered_by(self, query: Query) -> list[Query]:
        """Return all the queries that are answered by running the model on the input for `query`.

        An ordinary input answers only `query` itself. A packed input answers one query for each of
        its sentences, in which the input's other sentences are the context.
        """
        if not self.frame.is_packed:
            return [query]
        name, sentence, context = query
        group = group_of(sentence, context)
        return [(name, n, tuple(other for other in group if other != n)) for n in group]

    def _inputs(self, queries: Iterable[Query]) -> dict[Query, list[Input]]:
        """Return the model inputs that are needed to answer these queries.

        The keys of the result are queries. Several queries can share one packed input, and the key
        is then the query for the first sentence of that input.
        """
        if not self.frame.is_packed:
            return {query: self._lay_out(*query) for query in queries}
        groups = dict.fromkeys((name, group_of(n, context)) for name, n, context in queries)
        return {
            (name, group[0], group[1:]): pack([self.documents[name][n] for n in group], self.frame)
            for name, group in groups
        }

    def _lay_out(self, name: str, sentence: int, context: Context) -> list[Input]:
        def rearrange(earlier: list[Pieces], later: list[Pieces]) -> Sides:
            if not self._rearrange:
                return earlier, later
            return self._rearrange(earlier, later, Random(derive_seed("context", name, sentence)))

        pieces = self.documents[name]
        return build_inputs(pieces, sentence, context, self.frame, rearrange=rearrange)

    def _read(self, queries: Sequence[Query]) -> None:
        """Run the model on these queries, and store its answers in `known`."""
        inputs = self._inputs(queries)
        wanted = set(queries)
        rows = self.classify([part for parts in inputs.values() for part in parts])
        answered = [
            (q, parts[0].truncated)
            for first, parts in inputs.items()
            for q in self._answered_by(first)
        ]
        if self.frame.is_packed and not self.frame.is_third_party:
            rows = word_means(rows, [self.documents[name][n] for (name, n, _), _ in answered])
        sizes = [self._words_in(query) for query, _ in answered]
        # A packed input also tags sentences that no query asked for, so their rows are dropped.
        rows = rows[np.repeat([query in wanted for query, _ in answered], sizes)]
        # The words of all inputs are processed together. Calling numpy once for each input would be
        # too slow to keep up with a GPU.
        tags = tuple(self.scheme.own[label] for label in rows.argmax(-1).tolist())
        chances = self._chances(rows @ self.scheme.merging)
        end = 0
        for query, is_cut in answered:
            if query not in wanted:
                continue
            start = end
            end = start + self._words_in(query)
            own = tags[start:end]
            if self.frame.is_third_party:
                own = in_iob2(all_to_bio(own))
            self.known[query] = own, chances[start:end], is_cut

    def _chances(self, rows: Probabilities) -> Chances:
        """Return a dict for each word, which maps tags to their probabilities.

        The tag O is left out, and so is any tag whose probability is below NEGLIGIBLE.
        """
        chances: Chances = tuple({} for _ in range(len(rows)))
        is_kept = (rows >= NEGLIGIBLE) & [label != "O" for label in self.labels]
        for word, label in np.argwhere(is_kept).tolist():
            chances[word][self.labels[label]] = round(rows.item(word, label), 4)
        return chances


def predict_with_heuristic(tagger: Tagger, rankings: Rankings, k: int) -> list[Prediction]:
    """Tag each sentence, using the k sentences that a heuristic ranked highest as its context."""
    queries = [
        (name, sentence, context_at(ranking, k))
        for name in tagger.documents
        for sentence, ranking in enumerate(rankings[name])
    ]
    return tagger.predict(queries, k)
