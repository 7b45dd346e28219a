"""An oracle that weighs each candidate together with those that it has already chosen."""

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
    """Add, k times, the candidate that leaves the fewest wrong tags beside those already chosen.

    The context that is kept is that of the best step, which may be the one before the first.
    """
    tagger, by_name = task.tagger, {document.name: document for document in task.documents}
    walks = [_Walk(search, search.errors) for search in task.searches]
    for k in range(1, max(task.ks) + 1):
        options = [(walk, walk.next_steps()) for walk in walks]
        queries = [walk.query(step) for walk, steps in options for step in steps]
        wrong = (count_errors(p, by_name[p.document]) for p in tagger.predict(queries, k))
        for walk, steps in options:
            if errors := list(islice(wrong, len(steps))):
                walk.take(steps[errors.index(min(errors))], min(errors))
        if k in task.ks:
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
    "may stop before k. Its wrong tags cannot grow with k, so some gain is expected, and that gain "
    "may be luck.",
    applies_to="oracles",
    predict=predict,
    version=1,
    allows_packed_inputs=True,
    claims=claims,
)
