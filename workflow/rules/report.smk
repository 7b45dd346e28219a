FOR_EXAMPLES = [e for e in GRID if e.run == study.runs_to_make[0]]
TEMPLATES = [checksum(file) for file in sorted(PACKAGE.glob("report/*.j2"))]


rule write_report:
    input:
        tables=rules.collect_metrics.output,
        documents=rules.split.output.documents,
        figures=[file for file in figure_files() if Path(file).match("figure_*.png")],
        predictions=files_of(rules.score.input.predictions, FOR_EXAMPLES),
    output:
        html=f"{RESULTS}/report.html",
        csv=f"{RESULTS}/table.csv",
        latex=f"{RESULTS}/table.tex",
    log:
        f"{LOGS}/write_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("write_report"),
    params:
        script=script("write_report"),
        logic=logic("write_report"),
        templates=TEMPLATES,
        settings=settings(
            study={**study.model_dump(), "mirror": None},
            evaluations=[asdict(e) for e in FOR_EXAMPLES],
        ),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
