from dataclasses import asdict

from context_ner.report.figures.catalogue import figures_in_report

FOR_EXAMPLES = [e for e in GRID_EVALUATIONS if e.run == study.runs_to_make[0]]


rule write_report:
    input:
        tables=[
            *rules.collect_metrics.output,
            *(rules.count_wordpieces.output if study.model else []),
        ],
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
            "study": {
                **study.model_dump(),
                "mirror": None,
                "figures": {"style": None, "titles": True},
            },
            "evaluations": [asdict(e) for e in FOR_EXAMPLES],
            "templates": template_checksums(),
        },
    script:
        "../scripts/write_report.py"


rule tabulate_jobs:
    """The time and memory of every job behind the study's results."""
    input:
        reported=get_report_files,
        sheets=rules.write_sheet.output,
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
