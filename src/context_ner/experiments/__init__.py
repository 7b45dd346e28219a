"""Defines the experiments, which are the ways in which a study tests a retrieval heuristic.

A heuristic is tested as it is, as an oracle, and under each control. An oracle uses the gold tags
to pick among the heuristic's sentences. A control changes one thing, to show whether it matters.
The column `mode` of a study's tables names the experiment.

To add a control, write a module with its `Experiment`, and enter that in `CONTROLS`.
docs/extending.md has an example.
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
# The values of the column `mode`, apart from those such as reach3000, which reach.py defines.
MODES = [name for name, each in EXPERIMENTS.items() if each.has_own_cells]


def experiment_named(mode: str) -> Experiment:
    """Return the experiment behind a value of the column `mode`."""
    words = reach_of(mode)
    return within_reach(words) if words else EXPERIMENTS[mode]
