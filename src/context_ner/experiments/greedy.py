"""Tests a greedy oracle, which builds a sentence's context one sentence at a time.

An oracle uses the gold tags to pick the most helpful context. It picks from the candidates, which
are the sentences that a heuristic retrieves. The paper's oracle tries each candidate alone. The
greedy oracle tries each candidate together with the candidates that it has already chosen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from context_ner.experiments.cells import Cell
from context_ner.experiments.claims import Claim, against, claim_of
from context_ner.experiments.experiment import Experiment, Task
from context_ner.prediction.oracle import Search, count_errors
from context_ner.prediction.tagger import Prediction, Query
from context_ner.retrieval.rankings import Context


def predict(task: Task) -> Iterator[Prediction]:
    """Yield the greedy oracle's predictions for each k in the task.

    The oracle takes up to k steps. At each step, it adds the candidate with which the model gets
    the fewest tags wrong. The final context is the context from the step with the fewest wrong
    tags. If no step did better than the sentence alone, the sentence gets no context.
    """
    tagger = task.tagger
    by_name = {document.name: document for document in task.documents}
    walks = [_Walk(search, search.errors) for search in task.searches]
    for k in range(1, max(task.ks) + 1):
        options = [(walk, walk.next_steps()) for walk in walks]
        queries = [walk.query(step) for walk, steps in options for step in steps]
        wrong = (count_errors(p, by_name[p.document]) for p in tagger.predict(queries, k))
        for walk, steps in options:
            # `wrong` holds the error counts of all the walks in order, so take only this walk's.
            errors = list(islice(wrong, len(steps)))
            if errors:
                fewest = min(errors)
                walk.take(steps[errors.index(fewest)], fewest)
        if k in task.ks:
            yield from tagger.predict([walk.query(walk.kept) for walk in walks], k)


@dataclass
class _Walk:
    """The state of the greedy oracle's search for one sentence's context."""

    search: Search
    errors: int  # the number of wrong tags with the context `kept`
    chosen: Context = ()  # all the candidates that were added so far
    kept: Context = ()  # the context of the best step so far

    def next_steps(self) -> list[Context]:
        """Return the contexts to try next, each of which is `chosen` plus one more candidate."""
        if not self.errors:
            return []
        if not self.chosen:  # the paper's oracle has already found the best single candidate
            return [(best,) for best in self.search.best(1)]
        others = (other for other in self.search.candidates if other not in self.chosen)
        return [tuple(sorted((*self.chosen, other))) for other in others]

    def take(self, step: Context, errors: int) -> None:
        self.chosen = step
        if errors < self.errors:
            self.errors = errors
            self.kept = step

    def query(self, context: Context) -> Query:
        return self.search.document, self.search.sentence, context


def claims(cells: Sequence[Cell], ks: Sequence[int]) -> Iterator[Claim]:
    yield claim_of(
        "A greedy oracle gains from more than one sentence",
        "The greedy oracle: larger k − k = 1",
        against([cell for cell in cells if cell.mode == GREEDY.name and cell.k > 1], cells, k=1),
    )


GREEDY = Experiment(
    name="greedy",
    label="greedy picks",
    description="The oracle adds the sentence that helps most beside those that it has chosen, and "
    "may stop before k. Its number of wrong tags cannot grow with k, so some gain is expected, "
    "and that gain may be luck.",
    applies_to="oracles",
    predict=predict,
    version=1,
    allows_packed_inputs=True,
    claims=claims,
)
