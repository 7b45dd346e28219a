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
        FIGURE_FILES,


rule report:
    input:
        get_report_files,


rule model:
    input:
        rules.export_model.output,


rule cost:
    """Says what the whole study would cost here, and runs none of it."""
    input:
        get_report_files,
    params:
        only_cost=True,
