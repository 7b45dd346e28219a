# Draws the study's figures.
rule draw:
    """Draw one of the figures that report/figures/catalogue.py lists."""
    input:
        tables=get_figure_tables,
        sources=get_figure_sources,
    output:
        png=report(f"{RESULTS}/figures/{{figure}}.png", category="Figures", subcategory=study.study),
        pdf=f"{RESULTS}/figures/{{figure}}.pdf",
        svg=f"{RESULTS}/figures/{{figure}}.svg",
    log:
        f"{LOGS}/plot/{{figure}}.log",
    benchmark:
        f"{BENCHMARKS}/plot/{{figure}}.tsv"
    wildcard_constraints:
        figure=r"\w+",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    params:
        settings=get_figure_settings,
    script:
        "../scripts/draw.py"
