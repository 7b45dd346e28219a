# The results that ship with the project. These rules need no config, corpus or network.
from context_ner.bundle import REFERENCE
from context_ner.report.corpora import shipped_counts
from context_ner.study.results import figures_of, sources_of

SHIPPED = "|".join(file.parents[1].name for file in REFERENCE.glob("*/provenance/config.yaml"))


rule redraw_reference:
    input:
        sources=lambda w: sources_of(REFERENCE / w.name),
    output:
        png="results/reference/{name}/figures/{figure}.png",
        pdf="results/reference/{name}/figures/{figure}.pdf",
        svg="results/reference/{name}/figures/{figure}.svg",
    log:
        "results/reference/{name}/logs/{figure}.log",
    wildcard_constraints:
        name=SHIPPED,
        figure="figure_[1-9]|figure_3_helpful|figure_(?:parts|reach|positions)|review",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    script:
        "../scripts/redraw_reference.py"


rule rewrite_reference:
    input:
        sources=lambda w: sources_of(REFERENCE / w.name),
        figures=lambda w: expand(
            rules.redraw_reference.output.png, name=w.name, figure=figures_of(REFERENCE / w.name)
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
    resources:
        mem_mb=memory(300, 2000),
    params:
        settings={"templates": TEMPLATES},
    script:
        "../scripts/rewrite_reference.py"


rule compare_corpora:
    input:
        counts=shipped_counts(),
    output:
        table="results/reference/corpora/gains.csv",
        png="results/reference/corpora/figures/gains.png",
        pdf="results/reference/corpora/figures/gains.pdf",
        svg="results/reference/corpora/figures/gains.svg",
    log:
        "results/reference/corpora/logs/gains.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    script:
        "../scripts/compare_corpora.py"
