# The workflow of one study. workflow/rules/ has a file for each stage, and the rules below are the
# targets that a user asks for.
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
    """Make the corrected corpus, the scores, the figures and the report."""
    default_target: True
    input:
        rules.tabulate_jobs.output,


rule corrected:
    """Correct the corpus, and list the changes and the open questions."""
    input:
        rules.write_sheet.output,


rule metrics:
    """Train and test the models, and collect their scores."""
    input:
        rules.collect_metrics.output,


rule figures:
    """Draw the study's figures."""
    input:
        FIGURE_FILES,


rule report:
    """Write the report, with its figures and tables."""
    input:
        get_report_files,


rule model:
    """Export a trained model for `context-ner predict` and `context-ner tag`."""
    input:
        rules.export_model.output,


rule cost:
    """Print what the whole study would cost on this machine, and run none of it."""
    input:
        get_report_files,
    params:
        only_cost=True,
