# Redraws the figures and reports of the studies that ship with the project, in results/reference/.
# These rules need no config, corpus or network.
from context_ner.bundle import REFERENCE
from context_ner.report.corpora import shipped_counts
from context_ner.report.figures.catalogue import FIGURES, GAINS

SHIPPED = "|".join(file.parents[1].name for file in REFERENCE.glob("*/provenance/config.yaml"))


use rule draw as draw_reference with:
    input:
        tables=get_shipped_tables,
        sources=get_shipped_sources,
    output:
        png="results/reference/{name}/figures/{figure}.png",
        pdf="results/reference/{name}/figures/{figure}.pdf",
        svg="results/reference/{name}/figures/{figure}.svg",
    log:
        "results/reference/{name}/logs/{figure}.log",
    benchmark:
        "results/reference/{name}/logs/{figure}.tsv"
    wildcard_constraints:
        name=SHIPPED,
        figure="|".join(FIGURES),
    params:
        settings=get_shipped_figure_settings,


rule rewrite_reference:
    """Write a shipped study's report again, from its stored tables."""
    input:
        sources=get_shipped_sources,
        figures=get_shipped_figures,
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
    resources:
        mem_mb=memory(300, 2000),
    params:
        settings={"templates": template_checksums()},
    script:
        "../scripts/rewrite_reference.py"


rule compare_corpora:
    """Tabulate the gains in F1 on each corpus of the shipped studies."""
    input:
        counts=shipped_counts(),
    output:
        table="results/reference/corpora/gains.csv",
    log:
        "results/reference/corpora/logs/compare_corpora.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    script:
        "../scripts/compare_corpora.py"


use rule draw as draw_corpora with:
    input:
        tables=rules.compare_corpora.output,
    output:
        png="results/reference/corpora/figures/{figure}.png",
        pdf="results/reference/corpora/figures/{figure}.pdf",
        svg="results/reference/corpora/figures/{figure}.svg",
    log:
        "results/reference/corpora/logs/{figure}.log",
    benchmark:
        "results/reference/corpora/logs/{figure}.tsv"
    wildcard_constraints:
        figure=GAINS.name,
    params:
        settings={"arguments": {"caption": {}}},
