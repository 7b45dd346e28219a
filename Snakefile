from pathlib import Path

from snakemake.utils import min_version

from context_ner.study.config_files import check_config_file
from context_ner.errors import stopping_at_a_user_error

min_version("9.27")


# Later sources win: the defaults, the working folder's config.yaml, --configfile, --config.
configfile: Path(workflow.basedir, "config.yaml")


if Path("config.yaml").is_file():
    with stopping_at_a_user_error():
        check_config_file(Path("config.yaml"))

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/start.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/correct.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/retrieve.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        figure_files(),
        report_files(),
        error_files(),
        rules.write_sheet.output,
        rules.record_provenance.output,
        steps_to_figures(),
        steps_to_flags(),


rule corrected:
    input:
        rules.correct.output,
        rules.write_sheet.output,
        steps_to_flags(),


rule metrics:
    input:
        rules.collect_metrics.output,
        rules.record_provenance.output,
        steps_to_metrics(),


rule figures:
    input:
        figure_files(),
        steps_to_figures(),


rule report:
    input:
        report_files(),
        error_files(),
        figure_files(),
        rules.record_provenance.output,
        steps_to_figures(),


rule model:
    input:
        rules.train_on_corpus.output,
        steps_to_training(grid.training_ks(study, FINAL_MODEL), run=0),


rule cost:
    """Says what the whole study would cost here, and runs none of it."""
    localrule: True


onstart:
    prepare_run()


onsuccess:
    if any(job.name.endswith("_reference") for job in workflow.dag.jobs):
        return
    if study.results.exists():
        logger.info(f"The results are in {RESULTS}")
    if (page := study.results / "report.html").exists():
        logger.info(f"To read them, open {page}")
    if (model := Path(rules.train_on_corpus.output.model)).exists():
        discard(Path(FINAL_CHECKPOINT))
        logger.info(f"To use the model: context-ner tag FILE --out DIR --model {model}")
