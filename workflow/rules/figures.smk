rule plot_curves:
    input:
        counts=counts_for_curves,
    output:
        png=f"{RESULTS}/figures/figure_{{number}}.png",
        pdf=f"{RESULTS}/figures/figure_{{number}}.pdf",
    log:
        f"{LOGS}/plot/figure_{{number}}.log",
    wildcard_constraints:
        number="|".join(str(n) for n in grid.figure_numbers(study) if n not in (3, 5)),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("plot"),
    params:
        script=script(
            "plot_curves",
            published=published.curves_for(study),
            papers_counts=published.baseline_counts_for(study),
        ),
        logic=logic("plot_curves"),
        settings=settings(curve_settings),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule plot_distances:
    input:
        distances=rules.measure_distances.output.distances,
    output:
        png=f"{RESULTS}/figures/figure_3{{picks}}.png",
        pdf=f"{RESULTS}/figures/figure_3{{picks}}.pdf",
    log:
        f"{LOGS}/plot/figure_3{{picks}}.log",
    wildcard_constraints:
        picks="|_helpful",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("plot"),
    params:
        script=script("plot_distances"),
        logic=logic("plot_distances"),
        settings=settings(
            lambda wildcards: {"only_helpful": bool(wildcards.picks)},
            published=published.local_picks_for(study),
            heuristics=grid.distance_heuristics(study),
            **caption(study.encoder),
        ),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule plot_lengths:
    input:
        lengths=rules.measure_lengths.output.lengths,
    output:
        png=f"{RESULTS}/figures/figure_5.png",
        pdf=f"{RESULTS}/figures/figure_5.pdf",
    log:
        f"{LOGS}/plot/figure_5.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("plot"),
    params:
        script=script("plot_lengths"),
        logic=logic("plot_lengths"),
        settings=settings(**caption(study.encoder)),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule plot_review:
    input:
        curve=rules.score_correction.output.curve,
    output:
        png=f"{RESULTS}/figures/review.png",
        pdf=f"{RESULTS}/figures/review.pdf",
    log:
        f"{LOGS}/plot_review.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("plot"),
    params:
        script=script("plot_review"),
        logic=logic("plot_review"),
        settings=settings(**caption(study.correction.model)),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
