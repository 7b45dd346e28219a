from pathlib import Path

from context_ner.bundle import PACKAGE

FOR_EXAMPLES = [e for e in GRID if e.run == study.runs_to_make[0]]
TEMPLATES = [checksum(file) for file in sorted(PACKAGE.glob("report/*.j2"))]


rule write_report:
    input:
        tables=[
            *rules.collect_metrics.output,
            *(rules.count_wordpieces.output if study.model else []),
        ],
        notices=rules.record_provenance.output.notices,
        documents=rules.split.output.documents,
        figures=[file for file in FIGURES if Path(file).match("figure_*.png")],
        predictions=predictions_of(*FOR_EXAMPLES),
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
        mem_mb=memory(300, 2000),
    params:
        settings={
            "study": {
                **study.model_dump(),
                "mirror": None,
                "figures": {"style": None, "titles": True},
            },
            "evaluations": [asdict(e) for e in FOR_EXAMPLES],
            "templates": TEMPLATES,
        },
    script:
        "../scripts/write_report.py"


REPORT = [*FIGURES, *rules.record_provenance.output]
REPORT += [*rules.write_report.output, *rules.list_errors.output] if study.is_scored else []


rule tabulate_jobs:
    """The time and memory of every job behind the study's results."""
    input:
        finished=[*REPORT, *rules.write_sheet.output],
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
