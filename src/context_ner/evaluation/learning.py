"""Notices a model that did not learn, whose scores say nothing about context."""

import pandas as pd

from context_ner.corpus.metrics import metric_of
from context_ner.evaluation.counting import TOTALS
from context_ner.experiments.cells import PLAIN_MODE
from context_ner.prediction.decoding import PLAIN_DECODING

LEAST_F1 = 25
ENOUGH_STEPS = 300  # docs/training.md has the measurements


def failure_of(counts: pd.DataFrame, is_trained: bool = True) -> tuple[str, str] | None:
    """A heuristic's model has failed if it scores next to nothing at every k, 0 too."""
    plain = counts[(counts["mode"] == PLAIN_MODE) & (counts["decoding"] == PLAIN_DECODING.name)]
    sums = plain.groupby(["fold", "run", "heuristic", "k"])[TOTALS].sum().query("gold > 0")
    f1 = pd.Series(metric_of("f1", *sums.to_numpy().T), sums.index)
    best = f1.groupby(["fold", "run", "heuristic"]).max().groupby(["fold", "run"]).min()
    failed = best[best < LEAST_F1].sort_values().reset_index(name="f1")
    if failed.empty:
        return None
    fold, run, score = next(failed.itertuples(index=False))
    if not is_trained:
        return "The model finds few of the gold names.", (
            f"Its F1 is {score:.1f}, so these scores say nothing about context. Check that it is "
            "for the corpus's language, and that `correction.types` maps its types to the corpus's."
        )
    where = f"fold {fold}" + f", run {run}" * (counts["run"].nunique() > 1)
    others = f", and {len(failed) - 1} more of the folds and runs are under {LEAST_F1}"
    return "The model did not learn.", (
        f"F1 is {score:.1f} in {where}{others * (len(failed) > 1)}, so these scores say nothing "
        "about context. Raise training.epochs until a training takes at least "
        f"{ENOUGH_STEPS} steps; its log says how many it took. If it took that many, try another "
        "training.learning_rate, and check that the encoder knows the corpus's language and that "
        "the training text has the test text's types."
    )
