"""Deletes outdated reports, tables and figures at the end of a Snakemake run.

A user may ask Snakemake for new scores, but not for a new report. If the old report were kept, the
results folder would hold a report that disagrees with the scores.
"""

import atexit
import os
import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from context_ner.errors import warn
from context_ner.runner.display import where_results_are
from context_ner.runner.receipts import receipt_of, version_of
from context_ner.runner.snakemake_internals import WorkflowRun, tell_user


def tidy_up_at_exit(run: WorkflowRun, results: Path, figures: list[str]) -> Callable[[], None]:
    """Arrange for outdated reports to be deleted when the Snakemake run ends.

    Return a function that deletes them, which the Snakefile calls in its `onsuccess` handler.
    Snakemake skips that handler after a failure, and also when the workflow is imported as a
    `module`. In those two cases, the reports are deleted when Python exits.
    """
    tidy_up = partial(remove_outdated_summaries, run, Path.cwd(), results, figures)
    atexit.register(tidy_up)

    def finish() -> None:
        atexit.unregister(tidy_up)
        tidy_up()
        tell_user(where_results_are(run) or "The files that you asked for are up to date.")

    return finish


def remove_outdated_summaries(
    run: WorkflowRun, folder: Path, results: Path, figures: list[str]
) -> None:
    """Delete the reports, tables and figures whose inputs have changed.

    `figures` lists the figure files that the config currently asks for. If the run includes one of
    those figures, the workflow's older figures that are not in the list are deleted too.
    """
    if not run.has_started_jobs:
        return
    os.chdir(folder)  # at exit, Snakemake has already left the folder given by --directory
    receipt, version = cache(receipt_of), cache(version_of)

    @cache
    def is_outdated(path: str) -> bool:
        inputs = made.inputs if (made := receipt(path)) else {}
        changes = (version(f) != then for f, then in inputs.items() if receipt(f))
        return any(changes) or any(map(is_outdated, inputs))

    files = [
        f
        for part in ("*.*", "figures/*", "provenance/*", "test_predictions")
        for f in results.glob(part)
    ]
    draws = any(file in figures for job in run.jobs for file in job.outputs)
    dropped = set(results.glob("figures/*") if draws else ()) - set(map(Path, figures))
    old = [f for f in files if receipt(f) and (f in dropped or is_outdated(str(f)))]
    if old:
        warn(f"removed what is now outdated in {results}: {', '.join(f.name for f in old)}")
    for file in old:
        if file.is_dir():
            shutil.rmtree(file)
        else:
            file.unlink()
