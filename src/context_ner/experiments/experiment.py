"""What an experiment declares, and what its prediction job is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from context_ner.corpus.documents import Document
from context_ner.experiments.cells import ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of, negated
from context_ner.prediction.oracle import Search
from context_ner.prediction.tagger import Prediction, Tagger, predict_with_heuristic
from context_ner.retrieval.rankings import Rankings


@dataclass(frozen=True)
class Task:
    """One model on the test documents of one fold, with one heuristic."""

    tagger: Tagger
    documents: Sequence[Document]  # their sentences have gold tags only for an oracle
    rankings: Rankings
    ks: Sequence[int]  # all above 0
    searches: Sequence[Search]  # the oracle's, for a control of an oracle

    def predict_as_ranked(self) -> list[Prediction]:
        """Tag each sentence with the first k sentences of its ranking, at each k."""
        return [p for k in self.ks for p in predict_with_heuristic(self.tagger, self.rankings, k)]


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """One way to test a heuristic. Only `name`, `label` and `description` must be given."""

    # Its key under `controls` in the config, and its value in the column `mode`.
    name: str
    # A few words for tables and legends, such as "sentence first".
    label: str
    # One or more whole sentences for the report's list of terms.
    description: str
    # The list of the config from which its heuristics are chosen.
    applies_to: Literal["heuristics", "oracles"] = "heuristics"

    # Returns its predictions at each of the task's k. By default, context is read as ranked.
    predict: Callable[[Task], Iterable[Prediction]] | None = None
    # While this is None, any edit of the package computes the results of `predict` again.
    # Once it is a number, results are computed again only when that number is raised.
    version: int | None = None
    # Changes to the training `Recipe`. With any, the experiment trains models of its own.
    recipe: Mapping[str, object] = field(default_factory=dict)
    # Values of k that it adds to the training and the tests. It then has no cells of its own.
    further_ks: tuple[int, ...] = ()
    # Whether its context is what the oracle picked with the model of the next run.
    uses_next_runs_picks: bool = False
    # The number of words beyond which neither retrieval nor pooling may look.
    reach: int | None = None
    # Whether it makes sense for a model that reads a sentence and its context as one text.
    allows_packed_inputs: bool = False

    # Returns its claims, given the cells with plain decoding and the config's k. By default, the
    # claim for each heuristic is that the experiment lowers its F1.
    claims: Callable[[Sequence[Cell], Sequence[int]], Iterable[Claim]] | None = None
    # The report's table for those claims. The claims of one table share their error rate.
    section: Literal["controls", "questions"] = "questions"

    @property
    def has_own_cells(self) -> bool:
        return not self.further_ks

    @property
    def is_of_oracles(self) -> bool:
        return self.applies_to == "oracles"

    @property
    def sees_gold_tags(self) -> bool:
        return self.is_of_oracles and not self.uses_next_runs_picks

    @property
    def changes_only_the_context(self) -> bool:
        """Whether its scores without context are those of the plain heuristic."""
        return not (self.recipe or self.reach)

    @property
    def usual_mode(self) -> str:
        """The mode of the cells that this experiment's cells are compared with."""
        return ORACLE_MODE if self.is_of_oracles else PLAIN_MODE

    def method_name(self, heuristic: str) -> str:
        """Return a name such as "oracle bm25, greedy"."""
        usual = self.usual_name(heuristic)
        return f"{usual}, {self.label}" if self.label else usual

    def usual_name(self, heuristic: str) -> str:
        return f"oracle {heuristic}" if self.is_of_oracles else heuristic

    def claims_about(self, cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
        undecoded = [cell for cell in cells if cell.has_plain_decoding]
        return list(self.claims(undecoded, ks) if self.claims else self._lowers_f1(undecoded))

    def _lowers_f1(self, cells: Sequence[Cell]) -> Iterator[Claim]:
        own = [cell for cell in cells if cell.mode == self.name and cell.k]
        for heuristic in dict.fromkeys(cell.heuristic for cell in own):
            controlled = [cell for cell in own if cell.heuristic == heuristic]
            yield claim_of(
                f"{self.usual_name(heuristic)} scores lower with {self.label}",
                f"{self.usual_name(heuristic)} − {self.method_name(heuristic)}",
                negated(against(controlled, cells, mode=self.usual_mode)),
            )


def no_claims(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Stands for the claims of an experiment that the report's own sections cover."""
    return []


PLAIN = Experiment(
    name=PLAIN_MODE,
    label="",
    description="The model reads each sentence with the first k sentences that a heuristic picks.",
    allows_packed_inputs=True,
    claims=no_claims,
)

DEVELOPMENT = Experiment(
    name="dev",
    label="development set",
    description="The heuristics are also scored on the development set, to choose one of them.",
    allows_packed_inputs=True,
    claims=no_claims,
)
