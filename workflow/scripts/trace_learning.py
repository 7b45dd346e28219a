"""Tabulates each model's training loss and development F1, for the learning curves."""

from pathlib import Path
from statistics import mean

import pandas as pd

from context_ner.files.tables import write_table
from context_ner.model.recipe import RECORD_NAME, TRAINING_RECORD, best_step
from context_ner.runner.job import run_job

POINTS = 40  # the approximate number of points in each model's loss curve


def main(models: list[Path], names: list[tuple[str, int, int]], learning: Path) -> None:
    rows = []
    for folder, name in zip(models, names, strict=True):
        record = TRAINING_RECORD.read(folder / RECORD_NAME)
        steps = len(record.step_losses)
        kept = best_step(record.dev_scores) if record.dev_scores else steps
        ends = sorted({*range(steps, 0, -max(1, steps // POINTS)), *record.dev_scores})
        for start, end in zip([0, *ends], ends, strict=False):
            loss = mean(record.step_losses[start:end])
            rows.append((*name, end, f"{loss:.4g}", record.dev_scores.get(end), end == kept))
    columns = ["model", "fold", "run", "step", "loss", "dev_f1", "kept"]
    write_table(learning, pd.DataFrame(rows, columns=columns))


if __name__ == "__main__":
    run_job(main)
