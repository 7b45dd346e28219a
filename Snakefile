import atexit
from functools import partial
from pathlib import Path

from snakemake.utils import min_version

from context_ner.runner.display import where_results_are
from context_ner.runner.receipts import remove_outdated_summaries

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/correct.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/retrieve.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/predict.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/draw.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"
include: "workflow/rules/guard.smk"


rule all:
    default_target: True
    input:
        rules.tabulate_jobs.output,


rule corrected:
    input:
        rules.write_sheet.output,


rule metrics:
    input:
        rules.collect_metrics.output,


rule figures:
    input:
        FIGURES,


rule report:
    input:
        REPORT,


rule model:
    input:
        rules.train_on_corpus.output,


rule cost:
    """Says what the whole study would cost here, and runs none of it."""
    input:
        REPORT,
    params:
        only_cost=True,


tidy_up = partial(remove_outdated_summaries, workflow, Path.cwd(), study.results, FIGURES)
atexit.register(tidy_up)  # after a failure, and under `module`, which has no `onsuccess`


onsuccess:
    atexit.unregister(tidy_up)
    tidy_up()
    logger.warning(
        where_results_are(workflow.dag) or "The files that you asked for are up to date."
    )
