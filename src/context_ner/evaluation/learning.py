"""Detects a model whose F1 is so low that its scores say nothing about the effect of context."""

import pandas as pd

from context_ner.corpus.metrics import metric_of
from context_ner.evaluation.counting import ERRORS, TOTALS
from context_ner.experiments.cells import PLAIN_MODE
from context_ner.prediction.decoding import PLAIN_DECODING

LEAST_F1 = 25
# A model needs about this many training steps. docs/training.md has the measurements.
ENOUGH_STEPS = 300
ERROR_IN_WORDS = {
    "wrong_type": "give a name another type",
    "wrong_boundary": "start or end a name at another word",
    "missed": "miss a name",
    "spurious": "tag words that are no name",
}


def failure_of(counts: pd.DataFrame, is_trained: bool = True) -> tuple[str, str] | None:
    """Return a headline and advice if one of the study's models has failed, and otherwise None.

    A model has failed if, with some heuristic, its F1 is under LEAST_F1 for every number of context
    sentences, including 0.
    """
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
            f"Its F1 is {score:.1f}, so these scores say nothing about context. "
            f"{_commonest_error(plain)} Check that the model's types mean the same as the "
            "corpus's, and that it was trained on text of this kind and language."
        )
    where = f"fold {fold}, run {run}" if counts["run"].nunique() > 1 else f"fold {fold}"
    if len(failed) > 1:
        where += f", and {len(failed) - 1} more of the folds and runs are under {LEAST_F1}"
    return "The model did not learn.", (
        f"F1 is {score:.1f} in {where}, so these scores say nothing "
        "about context. The training corpus may be too small. If it is not, raise training.epochs "
        f"until a training takes at least {ENOUGH_STEPS} steps, or try a lower "
        "training.learning_rate. Also check that the encoder knows the corpus's language, and that "
        "the training text has the test text's types."
    )


def _commonest_error(plain: pd.DataFrame) -> str:
    errors = plain[plain["k"] == 0].groupby("type")[ERRORS].sum()
    kind = str(errors.sum().idxmax())
    share = errors[kind].sum() / errors.to_numpy().sum()
    return (
        f"Its commonest error ({share:.0%} of them) is to {ERROR_IN_WORDS[kind]}, "
        f"most often for the type {errors[kind].idxmax()}."
    )
