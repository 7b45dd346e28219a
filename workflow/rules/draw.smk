from context_ner.files.storage import checksum
from context_ner.report.figures.captions import caption_for
from context_ner.study import published

NAMES = grid.figure_names(study) + ["review"] * (study.corpus in REFERENCES)
FIGURES = expand(f"{RESULTS}/figures/{{name}}.{{suffix}}", name=NAMES, suffix=["png", "pdf", "svg"])
STYLE = {"style": study.figures.style and checksum(Path(study.figures.style).expanduser())}
CAPTION = {**STYLE, "caption": asdict(caption_for(study, study.network))}


rule plot_curves:
    input:
        counts=lambda w: files_of(
            rules.score.output.counts,
            [e for e in GRID if grid.CURVES[int(w.number)].shows(e.heuristic, e.mode)],
        ),
        published=published.curves_for(study) or [],
        papers_counts=published.baseline_counts_for(study) or [],
    output:
        png=report(
            f"{RESULTS}/figures/figure_{{number}}.png", category="Figures", subcategory=study.study
        ),
        pdf=f"{RESULTS}/figures/figure_{{number}}.pdf",
        svg=f"{RESULTS}/figures/figure_{{number}}.svg",
    log:
        f"{LOGS}/plot/figure_{{number}}.log",
    benchmark:
        f"{BENCHMARKS}/plot/figure_{{number}}.tsv"
    wildcard_constraints:
        number="|".join(str(n) for n in grid.figure_numbers(study) if n in grid.CURVES),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    params:
        settings=lambda w: {
            **CAPTION,
            "ks": grid.CURVES[int(w.number)].among(grid.tested_ks(study)),
        },
    script:
        "../scripts/plot_curves.py"


rule plot_distances:
    input:
        distances=rules.measure_distances.output.distances,
    output:
        png=report(
            f"{RESULTS}/figures/figure_3{{picks}}.png", category="Figures", subcategory=study.study
        ),
        pdf=f"{RESULTS}/figures/figure_3{{picks}}.pdf",
        svg=f"{RESULTS}/figures/figure_3{{picks}}.svg",
    log:
        f"{LOGS}/plot/figure_3{{picks}}.log",
    benchmark:
        f"{BENCHMARKS}/plot/figure_3{{picks}}.tsv"
    wildcard_constraints:
        picks="|_helpful",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    params:
        settings={
            **CAPTION,
            "published": published.local_picks_for(study),
            "heuristics": grid.distance_heuristics(study),
        },
    script:
        "../scripts/plot_distances.py"


rule plot_lengths:
    input:
        lengths=rules.measure_lengths.output.lengths,
    output:
        png=report(f"{RESULTS}/figures/figure_5.png", category="Figures", subcategory=study.study),
        pdf=f"{RESULTS}/figures/figure_5.pdf",
        svg=f"{RESULTS}/figures/figure_5.svg",
    log:
        f"{LOGS}/plot/figure_5.log",
    benchmark:
        f"{BENCHMARKS}/plot/figure_5.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    params:
        settings=CAPTION,
    script:
        "../scripts/plot_lengths.py"


rule plot_further:
    input:
        table=lambda w: f"{RESULTS}/{grid.table_of_figure('figure_' + w.name)}.csv",
    output:
        png=report(
            f"{RESULTS}/figures/figure_{{name}}.png",
            category="Figures",
            subcategory=study.study,
        ),
        pdf=f"{RESULTS}/figures/figure_{{name}}.pdf",
        svg=f"{RESULTS}/figures/figure_{{name}}.svg",
    log:
        f"{LOGS}/plot/figure_{{name}}.log",
    benchmark:
        f"{BENCHMARKS}/plot/figure_{{name}}.tsv"
    wildcard_constraints:
        name="parts|reach|positions",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    params:
        settings=CAPTION,
    script:
        "../scripts/plot_further.py"


rule plot_review:
    input:
        curve=rules.score_correction.output.curve,
    output:
        png=report(f"{RESULTS}/figures/review.png", category="Figures", subcategory=study.study),
        pdf=f"{RESULTS}/figures/review.pdf",
        svg=f"{RESULTS}/figures/review.svg",
    log:
        f"{LOGS}/plot_review.log",
    benchmark:
        f"{BENCHMARKS}/plot_review.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(230, 140),
    params:
        settings={**STYLE, "caption": asdict(caption_for(study, study.correction.model))},
    script:
        "../scripts/plot_review.py"
