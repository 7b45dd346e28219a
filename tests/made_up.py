"""Made-up results, whose true effects are known."""

from itertools import product

import numpy as np
import pandas as pd
import yaml

from context_ner.corpus.metrics import METRICS, metric_of
from context_ner.evaluation.counting import ERRORS, TOTALS
from context_ner.experiments.cells import BASELINE_CELL, Cell
from context_ner.files.tables import CELL, write_table


def made_up(gains, seed=0, books=40, folds=5, runs=1, noise=1.0, seed_noise=0.0):
    """Books differ widely in size and difficulty. Each cell gains its points, give or take.

    `seed_noise` moves all the books of a fold together, as the seed of its model does.
    """
    rng = np.random.default_rng(seed)
    sizes, levels = rng.integers(400, 4000, books), rng.uniform(70, 88, books)
    rows = []
    for (cell, gain), run in product({BASELINE_CELL: 0, **gains}.items(), range(runs)):
        correct = sizes * (levels + gain + rng.normal(0, noise, books)) / 100
        if seed_noise:
            correct += sizes * rng.normal(0, seed_noise, folds)[np.arange(books) % folds] / 100
        rows += [
            (*cell, run, n % folds, f"b{n}", sizes[n], sizes[n], correct[n]) for n in range(books)
        ]
    columns = [*Cell._fields, "run", "fold", "document", "gold", "predicted", "correct"]
    return pd.DataFrame(rows, columns=columns).assign(type="PER")


def grid_of(plain, oracle, ks=(1, 2, 4)):
    modes = {"plain": plain, "oracle": oracle}
    return {
        Cell(name, mode, k): gain
        for mode, curves in modes.items()
        for name, gains in curves.items()
        for k, gain in zip(ks, gains, strict=True)
    }


def store(folder, counts, **settings):
    """Writes what a finished study with these counts leaves in its folder."""
    counts = counts.assign(seen=False, **dict.fromkeys(ERRORS, 0))
    sums = counts.groupby(CELL, as_index=False)[TOTALS].sum()
    scores = {name: metric_of(name, *sums[TOTALS].to_numpy().T) for name in METRICS}
    metrics = sums.assign(oracle=sums["mode"] == "oracle", **scores)
    write_table(folder / "counts.csv", counts)
    columns = ["heuristic", "oracle", "k", "fold", "run", *METRICS, "decoding"]
    write_table(folder / "metrics.csv", metrics[columns])
    defaults = {
        "corpus": "books",
        "folds": 5,
        "heuristics": ["bm25"],
        "only_folds": sorted(set(counts["fold"].tolist())),
        "decodings": sorted(set(counts["decoding"])),
        "oracles": sorted(set(counts.query("mode == 'oracle'")["heuristic"])),
    }
    (folder / "provenance").mkdir()
    (folder / "provenance/config.yaml").write_text(yaml.safe_dump(defaults | settings))
    return str(folder)
