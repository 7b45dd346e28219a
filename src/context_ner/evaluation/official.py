"""Writes one method's test predictions as CoNLL, and scores those files with seqeval."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from context_ner.corpus.metrics import METRICS, metric_of
from context_ner.errors import UserError
from context_ner.evaluation.counting import TOTALS
from context_ner.evaluation.scoring import Decoded

ALL_TYPES = "all"


def as_conll(documents: Sequence[Decoded]) -> str:
    """Return CoNLL text in which each line has a token, its gold tag and its predicted tag."""
    blocks = []
    for each in documents:
        for sentence, predicted in zip(each.document.sentences, each.tags, strict=True):
            # The conlleval script splits a line at any white space, so a token must contain none.
            tokens = ("_".join(token.split()) or "_" for token in sentence.tokens)
            rows = zip(tokens, sentence.tags, predicted, strict=True)
            blocks.append("".join(f"{' '.join(row)}\n" for row in rows))
    return "\n".join(blocks)


def score_with_seqeval(conll: Path) -> pd.DataFrame:
    """Return seqeval's precision, recall and F1 in percent, and the number of gold mentions.

    The first row covers all entity types together. Each further row covers one type.
    """
    # This import takes a second, so it is done only when it is needed.
    from seqeval.metrics import classification_report

    sentences = [
        [line.split(" ") for line in block.strip("\n").split("\n")]
        for block in conll.read_text(encoding="utf-8").split("\n\n")
    ]
    gold, predicted = ([[row[n] for row in rows] for rows in sentences] for n in (1, 2))
    if all(tag == "O" for tags in (*gold, *predicted) for tag in tags):
        return pd.DataFrame([(ALL_TYPES, 0, 0, 0, 0)], columns=["type", *METRICS, "gold"])
    report = classification_report(gold, predicted, output_dict=True, zero_division=0)
    overall = report.pop("micro avg")
    del report["macro avg"], report["weighted avg"]
    rows = [
        (name, 100 * of["precision"], 100 * of["recall"], 100 * of["f1-score"], of["support"])
        for name, of in [(ALL_TYPES, overall), *report.items()]
    ]
    return pd.DataFrame(rows, columns=["type", *METRICS, "gold"])


def check_against_counts(official: pd.DataFrame, counts: pd.DataFrame, conll: Path) -> None:
    """Raise an error if seqeval's scores differ from the scores that our own counts give.

    `official` holds seqeval's scores of the file `conll`. `counts` holds our counts of gold,
    predicted and correct mentions for the same predictions.
    """
    by_type = counts[counts["type"] != ""].groupby("type")[TOTALS].sum()
    for place, row in enumerate(official.to_dict("records")):
        own = by_type.sum() if place == 0 else by_type.reindex([row["type"]], fill_value=0).sum()
        ours = [*(metric_of(name, *own.tolist()) for name in METRICS), own["gold"]]
        theirs = [row[name] for name in (*METRICS, "gold")]
        if not np.allclose(ours, theirs):
            raise UserError(
                f"seqeval scores {conll} differently from counts.csv. For the type {row['type']}, "
                f"it finds {theirs[-1]} gold mentions and F1 {theirs[2]:.2f}, where the counts "
                f"have {ours[-1]} and {ours[2]:.2f}. Do not use this study's scores. If you did "
                "not edit its files, please report this as a bug."
            )


def over_runs(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the mean and the standard deviation of each score over the training runs.

    A run's score is the mean over its folds, as in the report. The mean for an entity type leaves
    out the folds that have no gold mention of that type. If no fold has such a mention, no fold is
    left out.
    """
    # The first row of each fold and run holds the scores of all types together.
    scores = scores.assign(is_one_type=scores.groupby(["fold", "run"]).cumcount() > 0)
    key = ["is_one_type", "type"]
    is_ever_gold = scores.groupby(key)["gold"].transform("sum") > 0
    kept = scores[(scores["gold"] > 0) | ~is_ever_gold | ~scores["is_one_type"]]
    by_run = kept.groupby([*key, "run"]).agg({**dict.fromkeys(METRICS, "mean"), "gold": "sum"})
    runs = by_run.groupby(key)
    table = runs["gold"].max().to_frame()
    for name in METRICS:
        table[name], table[f"{name}_sd"] = runs[name].mean(), runs[name].std()
    return table.assign(runs=runs.size()).reset_index().drop(columns="is_one_type")
