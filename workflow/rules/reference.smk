# The results that ship with the project. These rules need no config, corpus or network.
SHIPPED = "|".join(file.parents[1].name for file in REFERENCE.glob("*/provenance/config.yaml"))


rule redraw_reference:
    input:
        tables=reference_tables,
        stamp=first_use,
    output:
        png="results/reference/{name}/figures/{figure}.png",
        pdf="results/reference/{name}/figures/{figure}.pdf",
    log:
        "results/reference/{name}/logs/{figure}.log",
    wildcard_constraints:
        name=SHIPPED,
        figure="figure_[1-9]|figure_3_helpful|review",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("plot"),
    params:
        script=script("redraw_reference", reference_arguments),
        logic=lambda wildcards: logic("redraw_reference"),
        settings=settings(lambda wildcards: {"figure": wildcards.figure}),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule rewrite_reference:
    input:
        tables=reference_tables,
        figures=lambda wildcards: expand(
            rules.redraw_reference.output.png,
            name=wildcards.name,
            figure=reference_figures(wildcards.name),
        ),
    output:
        html="results/reference/{name}/report.html",
        csv="results/reference/{name}/table.csv",
        latex="results/reference/{name}/table.tex",
    log:
        "results/reference/{name}/logs/report.log",
    wildcard_constraints:
        name=SHIPPED,
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("write_report"),
    params:
        script=script("rewrite_reference", reference_arguments),
        logic=lambda wildcards: logic("rewrite_reference"),
        templates=TEMPLATES,
    shell:
        "{params.script} 2>&1 | tee {log:q}"
