"""Defines the experiments, which are the ways in which a study tests a retrieval heuristic.

The plain experiment gives the model the first k sentences that the heuristic retrieves. An oracle
uses the gold tags to pick the most helpful of the heuristic's sentences. A control changes one
detail of the plain experiment or the oracle, to show whether that detail matters. In a study's
result tables, the column `mode` holds the experiment's name.

To add a control, write a module that defines an `Experiment`, and add that experiment to
`CONTROLS`. docs/extending.md has an example.
"""

from context_ner.experiments.experiment import DEVELOPMENT, PLAIN, Experiment
from context_ner.experiments.greedy import GREEDY
from context_ner.experiments.long_context import LONG_CONTEXT
from context_ner.experiments.oracle import HELPFUL, ORACLE
from context_ner.experiments.other_seed import OTHER_SEED
from context_ner.experiments.reach import reach_of, within_reach
from context_ner.experiments.target_first import TARGET_FIRST
from context_ner.experiments.target_loss import TARGET_LOSS

# The experiments that a config turns on under `controls`.
CONTROLS = [TARGET_LOSS, LONG_CONTEXT, TARGET_FIRST, GREEDY, OTHER_SEED]

EXPERIMENTS = {each.name: each for each in (PLAIN, DEVELOPMENT, ORACLE, HELPFUL, *CONTROLS)}
# The possible values of the column `mode`. The column can also hold a name such as "reach3000",
# which is not listed here. reach.py defines those names.
MODES = [name for name, each in EXPERIMENTS.items() if each.has_own_cells]


def experiment_named(mode: str) -> Experiment:
    """Return the experiment that a value in the column `mode` names."""
    words = reach_of(mode)
    return within_reach(words) if words else EXPERIMENTS[mode]
