"""The ways in which a study tests a heuristic: as it is, as an oracle, and under each control.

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
# The values of the column `mode`, apart from those that name a reach.
MODES = [name for name, each in EXPERIMENTS.items() if each.has_own_cells]


def experiment_named(mode: str) -> Experiment:
    """Return the experiment behind a value of the column `mode`."""
    return within_reach(words) if (words := reach_of(mode)) else EXPERIMENTS[mode]
