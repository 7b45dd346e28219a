rule score:
    input:
        predictions=f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.json",
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
    output:
        scores=f"{RESULTS}/scores/{EVALUATION}/{{mode}}_k{{ks}}.csv",
        counts=f"{RESULTS}/scores/{EVALUATION}/{{mode}}_k{{ks}}_counts.csv",
        errors=f"{RESULTS}/scores/{EVALUATION}/{{mode}}_k{{ks}}_errors.json",
    log:
        f"{LOGS}/score/{EVALUATION}/{{mode}}_k{{ks}}.log",
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("score"),
    params:
        script=script("score"),
        logic=logic("score"),
        settings=settings(score_settings),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule collect_metrics:
    input:
        scores=files_of(rules.score.output.scores, EVALUATIONS),
        job_counts=files_of(rules.score.output.counts, EVALUATIONS),
    output:
        metrics=f"{RESULTS}/metrics.csv",
        controls=f"{RESULTS}/controls.csv",
        counts=f"{RESULTS}/counts.csv",
        truncation=f"{RESULTS}/truncation.csv",
    log:
        f"{LOGS}/collect_metrics.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("summarise"),
    params:
        script=script("collect_metrics"),
        logic=logic("collect_metrics"),
        settings=settings(
            ks=grid.tested_ks(study),
            rows=[len({0, *e.ks}) * len(study.all_decodings) for e in EVALUATIONS],
        ),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule list_errors:
    input:
        lists=files_of(rules.score.output.errors, GRID),
        documents=rules.split.output.documents,
    output:
        errors=f"{RESULTS}/errors.csv",
    log:
        f"{LOGS}/list_errors.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("score"),
    params:
        script=script("list_errors"),
        logic=logic("list_errors"),
        settings=settings(ks=grid.tested_ks(study), evaluations=[asdict(e) for e in GRID]),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule measure_lengths:
    input:
        documents=rules.split.output.documents,
    output:
        lengths=f"{RESULTS}/lengths.csv",
    log:
        f"{LOGS}/measure_lengths.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("score"),
    params:
        script=script("measure_lengths"),
        logic=logic("measure_lengths"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule measure_distances:
    input:
        searches=files_of(
            rules.predict_with_oracle.output.searches, grid.distance_evaluations(study)
        ),
    output:
        distances=f"{RESULTS}/distances.csv",
    log:
        f"{LOGS}/measure_distances.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("summarise"),
    params:
        script=script("measure_distances"),
        logic=logic("measure_distances"),
        settings=settings(heuristics=[e.heuristic for e in grid.distance_evaluations(study)]),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule record_provenance:
    """Follows the results, so that it describes a study that has run."""
    input:
        downloads=downloads_in_use(),
        sentences=rules.split.output if study.trains else [],
        follows=rules.collect_metrics.output if study.trains else rules.correct.output,
    output:
        config=f"{RESULTS}/provenance/config.yaml",
        versions=f"{RESULTS}/provenance/versions.yaml",
        checksums=f"{RESULTS}/provenance/checksums.sha256",
    log:
        f"{LOGS}/record_provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("summarise"),
    params:
        script=script("record_provenance"),
        logic=logic("record_provenance"),
        settings=settings(study=study.model_dump(exclude={"mirror"}), retrievers=own_retrievers()),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
