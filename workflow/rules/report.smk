# Writes the study's final results: the report, the scores by type, the model and the job table.
from dataclasses import asdict

from context_ner.report.figures.catalogue import figures_in_report
from context_ner.study import grid

FOR_EXAMPLES = [e for e in GRID_EVALUATIONS if e.run == study.runs_to_make[0]]


rule write_report:
    """Write report.html, and its main table as CSV and LaTeX."""
    input:
        tables=get_score_tables,
        notices=rules.record_provenance.output.notices,
        documents=rules.split.output.documents,
        figures=[f"{RESULTS}/figures/{figure.name}.png" for figure in figures_in_report(study)],
        predictions=predictions_of(FOR_EXAMPLES),
    output:
        html=report(f"{RESULTS}/report.html", category="Report", subcategory=study.study),
        csv=report(f"{RESULTS}/table.csv", category="Tables", subcategory=study.study),
        latex=f"{RESULTS}/table.tex",
    log:
        f"{LOGS}/write_report.log",
    benchmark:
        f"{BENCHMARKS}/write_report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=get_summary_memory,
    params:
        settings={
            "study": reported_settings(),
            "evaluations": [asdict(e) for e in FOR_EXAMPLES],
            "templates": template_checksums(),
        },
    script:
        "../scripts/write_report.py"


rule score_by_type:
    """Write the chosen method's test predictions as CoNLL, and seqeval's scores of them."""
    input:
        tables=get_score_tables,
        documents=rules.split.output.documents,
        predictions=predictions_of(PLAIN_EVALUATIONS),
    output:
        conll=directory(f"{RESULTS}/test_predictions"),
        csv=report(f"{RESULTS}/by_type.csv", category="Tables", subcategory=study.study),
        latex=f"{RESULTS}/by_type.tex",
    log:
        f"{LOGS}/score_by_type.log",
    benchmark:
        f"{BENCHMARKS}/score_by_type.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=get_summary_memory,
    params:
        settings={
            "study": reported_settings(),
            "evaluations": [asdict(e) for e in PLAIN_EVALUATIONS],
        },
    script:
        "../scripts/score_by_type.py"


rule export_model:
    """Export a trained model to model/, together with the chosen method."""
    input:
        trained=get_models_to_export,
        dev_metrics=rules.collect_dev_metrics.output.dev_metrics if study.dev_corpus else [],
    output:
        model=directory(f"{RESULTS}/model"),
    log:
        f"{LOGS}/export_model.log",
    benchmark:
        f"{BENCHMARKS}/export_model.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(200),
    params:
        settings={
            "study": reported_settings(),
            "names": grid.exportable_models(study),
            "skim": fitted.for_fold(0 if study.test_corpus else None).prediction.skim,
        },
    script:
        "../scripts/export_model.py"


rule tabulate_jobs:
    """Tabulate the time and memory of every job behind the study's results."""
    input:
        reported=get_report_files,
        further=get_further_results,
    output:
        table=report(f"{RESULTS}/jobs.csv", category="Tables", subcategory=study.study),
    log:
        f"{LOGS}/tabulate_jobs.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90),
    script:
        "../scripts/tabulate_jobs.py"
