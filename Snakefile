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


include: "workflow/helpers/study.smk"
include: "workflow/helpers/jobs.smk"
include: "workflow/helpers/corpus.smk"
include: "workflow/helpers/model.smk"
include: "workflow/helpers/results.smk"
include: "workflow/helpers/targets.smk"
include: "workflow/helpers/resources.smk"
include: "workflow/helpers/start.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/correct.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/retrieve.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"


rule all:
    default_target: True
    input:
        with_steps(
            figure_files(),
            report_files(),
            rules.write_sheet.output,
            rules.record_provenance.output,
        ),


rule corrected:
    input:
        with_steps(rules.correct.output, rules.write_sheet.output),


rule metrics:
    input:
        with_steps(rules.collect_metrics.output, rules.record_provenance.output),


rule figures:
    input:
        with_steps(figure_files()),


rule report:
    input:
        with_steps(report_files(), figure_files(), rules.record_provenance.output),


rule model:
    input:
        with_steps(rules.train_on_corpus.output),


rule cost:
    """Says what the whole study would cost here, and runs none of it."""
    localrule: True


onstart:
    prepare_run()


onsuccess:
    logger.warning(where_results_are())
