"""Defines `Experiment`, which is one way to test a heuristic, and `Task`, the input of a test.

A heuristic is a rule that ranks a document's sentences as context for one of them. The plain
experiment gives the model the first k sentences of that ranking. An oracle instead uses the right
tags to pick the most helpful sentences. A control is an experiment that changes one detail of
either, such as where the context is placed. `docs/extending.md` shows how to add one.

A cell is one heuristic in one experiment, at one k and with one decoding. A claim is a statement
that some cells score higher than others, which the report then tests.
"""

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
    """The input of one prediction job: one model, one heuristic and one fold's test documents."""

    tagger: Tagger
    documents: Sequence[Document]  # their sentences have gold tags only for an oracle
    rankings: Rankings
    ks: Sequence[int]  # the values of k to predict at, which are all above 0
    searches: Sequence[Search]  # what the oracle found for each sentence, if a control needs it

    def predict_as_ranked(self) -> list[Prediction]:
        """Tag each sentence with the first k sentences of its ranking, at each k."""
        return [p for k in self.ks for p in predict_with_heuristic(self.tagger, self.rankings, k)]


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """One way to test a heuristic. Only `name`, `label` and `description` must be given."""

    # The experiment's key under `controls` in the config, and its value in the column `mode`.
    name: str
    # A few words for tables and legends, such as "sentence first".
    label: str
    # One or more whole sentences for the report's list of terms.
    description: str
    # The list in the config from which the experiment's heuristics are chosen.
    applies_to: Literal["heuristics", "oracles"] = "heuristics"

    # A function that returns the predictions at each of the task's k. By default, each sentence is
    # read with the first k sentences of its ranking.
    predict: Callable[[Task], Iterable[Prediction]] | None = None
    # The version of `predict`. While it is None, the predictions are computed again after any edit
    # of the package. Once it is a number, they are computed again only when that number is raised.
    version: int | None = None
    # Changes to the training `Recipe`. If there are any, the experiment trains its own models.
    recipe: Mapping[str, object] = field(default_factory=dict)
    # Larger values of k at which to train and test the plain heuristic. Their scores extend the
    # plain heuristic's curve, so an experiment that sets them gets no curve of its own.
    further_ks: tuple[int, ...] = ()
    # A study trains several models with different seeds, one in each run. If this is true, the
    # model of run 0 reads the context that the oracle picked for the model of run 1, and so on.
    uses_next_runs_picks: bool = False
    # If this is set, each document is cut into parts of this many words. A sentence then gets
    # context only from its own part.
    reach: int | None = None
    # Whether the experiment suits a model that reads a sentence and its context as one text.
    allows_packed_inputs: bool = False

    # A function that returns the claims to test, given the cells with plain decoding and the
    # config's k. By default, the claim for each heuristic is that the experiment lowers its F1.
    claims: Callable[[Sequence[Cell], Sequence[int]], Iterable[Claim]] | None = None
    # The table of the report in which those claims are listed. The more claims a table has, the
    # stricter the test of each one is.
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
        """Tell whether this experiment scores the same as the plain one when k is 0."""
        return not (self.recipe or self.reach)

    @property
    def usual_mode(self) -> str:
        """Return the mode of the cells that this experiment's cells are compared with."""
        return ORACLE_MODE if self.is_of_oracles else PLAIN_MODE

    def method_name(self, heuristic: str) -> str:
        """Return a name such as "oracle bm25, greedy"."""
        usual = self.usual_name(heuristic)
        return f"{usual}, {self.label}" if self.label else usual

    def usual_name(self, heuristic: str) -> str:
        """Return the name of the method that this experiment is compared with."""
        return f"oracle {heuristic}" if self.is_of_oracles else heuristic

    def claims_about(self, cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
        """Return the claims that the report tests for this experiment.

        The claims use only cells with plain decoding, in which each word gets its likeliest tag.
        """
        undecoded = [cell for cell in cells if cell.has_plain_decoding]
        if self.claims:
            return list(self.claims(undecoded, ks))
        return list(self._lowers_f1(undecoded))

    def _lowers_f1(self, cells: Sequence[Cell]) -> Iterator[Claim]:
        """Yield, for each heuristic, the claim that this experiment lowers its F1."""
        own = [cell for cell in cells if cell.mode == self.name and cell.k]
        for heuristic in dict.fromkeys(cell.heuristic for cell in own):
            controlled = [cell for cell in own if cell.heuristic == heuristic]
            yield claim_of(
                f"{self.usual_name(heuristic)} scores lower with {self.label}",
                f"{self.usual_name(heuristic)} − {self.method_name(heuristic)}",
                negated(against(controlled, cells, mode=self.usual_mode)),
            )


def no_claims(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Return no claims, for an experiment that the report's own sections already cover."""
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
