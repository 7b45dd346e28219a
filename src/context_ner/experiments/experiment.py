"""Defines `Experiment`, which is one way to test a heuristic, and `Task`, the input of a test.

A heuristic is a rule that ranks the other sentences of a document as context for the sentence being
tagged. The plain experiment gives the model the first k sentences of that ranking. An oracle
instead uses the gold tags to pick the most helpful sentences. A control is an experiment that
changes one detail of the plain experiment or the oracle, such as where the context is placed.
`docs/extending.md` shows how to add a control.

A cell is one heuristic in one experiment, at one k and with one decoding. A claim is a statement
that some cells score higher than others. The study's report tests each claim.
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
    # The result of the oracle's search for each sentence's context. It is empty unless the
    # experiment builds on an earlier search.
    searches: Sequence[Search]

    def predict_as_ranked(self) -> list[Prediction]:
        """Tag each sentence with the first k sentences of its ranking, at each k."""
        return [p for k in self.ks for p in predict_with_heuristic(self.tagger, self.rankings, k)]


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """One way to test a heuristic. Only `name`, `label` and `description` must be given."""

    # The experiment's name, both under `controls` in the config and in the column `mode` of the
    # result tables.
    name: str
    # A few words for tables and legends, such as "sentence first".
    label: str
    # One or more whole sentences for the report's list of terms.
    description: str
    # The config setting that lists the heuristics to which this experiment can be applied.
    applies_to: Literal["heuristics", "oracles"] = "heuristics"

    # A function that returns the predictions for each k in the task. By default, the model tags
    # each sentence with the first k sentences of its ranking as context.
    predict: Callable[[Task], Iterable[Prediction]] | None = None
    # The version of `predict`. If it is None, the predictions are computed again after any edit to
    # the package. If it is a number, increase the number to have the predictions computed again.
    version: int | None = None
    # Changes to the training `Recipe`. If there are any, the experiment trains its own models.
    recipe: Mapping[str, object] = field(default_factory=dict)
    # Extra, larger values of k at which the model is trained and tested. Their scores count as
    # results of the plain experiment. An experiment that sets this field therefore has no cells of
    # its own, and no curve of its own in the figures.
    further_ks: tuple[int, ...] = ()
    # A study can repeat its training with different seeds, and each repetition is called a run. If
    # this field is true, each run's model reads the context that the oracle picked for the next
    # run's model. For example, the model of run 0 reads the context that was picked for run 1.
    uses_next_runs_picks: bool = False
    # If this is set, each document is cut into parts of this many words. A sentence then gets
    # context only from its own part.
    reach: int | None = None
    # Whether the experiment works with packed inputs. In a packed input, a sentence and its context
    # form one running text, with no separator between them.
    allows_packed_inputs: bool = False

    # A function that returns the claims to test. It receives the study's cells that have plain
    # decoding, and the values of k in the config. By default there is one claim for each heuristic,
    # which says that the experiment lowers the heuristic's F1.
    claims: Callable[[Sequence[Cell], Sequence[int]], Iterable[Claim]] | None = None
    # The table of the report that lists this experiment's claims. The significance tests are
    # corrected for the number of claims in a table, so more claims make each test stricter.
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
        """Return the name of the method that this experiment varies, such as "oracle bm25"."""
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
    """Return no claims, for an experiment whose results the report already covers elsewhere."""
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
