MODEL_TYPES = rules.match_types.output.types if study.model else []


rule predict:
    input:
        model=lambda w: model_of(w, w.mode),
        types=MODEL_TYPES,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=context_of,
        earlier=lambda w: predictions_of(*grid.reused_by(study, evaluation_of(w, w.mode))),
    output:
        **(
            {"wordpieces": f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.csv"}
            if study.model
            else {}
        ),
        predictions=PREDICTIONS,
    log:
        f"{LOGS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.tsv"
    wildcard_constraints:
        mode=r"plain|other_seed|target_loss|target_first|reach\d+",
    priority: 1
    conda:
        ENVIRONMENT
    threads: lambda w: share_of_cores(workflow, trains=False)
    resources:
        **model_resources(lambda w: workload.prediction(w.heuristic, grid.split_ks(w.ks))),
    params:
        settings=lambda w: settings.of_prediction(
            fitted.for_fold(w.fold), w.heuristic, w.mode, int(w.fold), w.ks
        ),
        checkpoint=f"{RESULTS}/checkpoints/{EVALUATION}_{{mode}}_k{{ks}}.pt",
        workload=lambda w: workload.prediction(w.heuristic, grid.split_ks(w.ks)),
    script:
        "../scripts/predict.py"


rule predict_with_oracle:
    """Reuses the plain predictions wherever it picks the same context."""
    input:
        unpack(reused_by_oracle),
        model=lambda w: model_of(w, "oracle"),
        types=MODEL_TYPES,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=lambda w: rankings_files([w.heuristic], w.run)[0],
    output:
        predictions=f"{RESULTS}/predictions/{EVALUATION}/oracle_k{{ks}}.json",
        helpful=f"{RESULTS}/predictions/{EVALUATION}/helpful_k{{ks}}.json",
        searches=f"{RESULTS}/predictions/{EVALUATION}/searches_k{{ks}}.json",
    log:
        f"{LOGS}/predict/{EVALUATION}/oracle_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/predict/{EVALUATION}/oracle_k{{ks}}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: lambda w: share_of_cores(workflow, trains=False)
    resources:
        **model_resources(lambda w: workload.prediction(w.heuristic, grid.split_ks(w.ks), True)),
    params:
        settings=lambda w: settings.of_prediction(
            fitted.for_fold(w.fold), w.heuristic, "oracle", int(w.fold), w.ks
        ),
        checkpoint=f"{RESULTS}/checkpoints/{EVALUATION}_oracle_k{{ks}}.pt",
        workload=lambda w: workload.prediction(w.heuristic, grid.split_ks(w.ks), True),
    script:
        "../scripts/predict_with_oracle.py"


rule predict_greedily:
    """The greedy oracle. Its first step is the oracle's own search."""
    input:
        oracle=rules.predict_with_oracle.output.predictions,
        searches=rules.predict_with_oracle.output.searches,
        model=lambda w: model_of(w, "greedy"),
        types=MODEL_TYPES,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=lambda w: rankings_files([w.heuristic], w.run)[0],
    output:
        predictions=f"{RESULTS}/predictions/{EVALUATION}/greedy_k{{ks}}.json",
    log:
        f"{LOGS}/predict/{EVALUATION}/greedy_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/predict/{EVALUATION}/greedy_k{{ks}}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: lambda w: share_of_cores(workflow, trains=False)
    resources:
        **model_resources(lambda w: workload.prediction(w.heuristic, grid.split_ks(w.ks), True)),
    params:
        settings=lambda w: settings.of_prediction(
            fitted.for_fold(w.fold), w.heuristic, "greedy", int(w.fold), w.ks
        ),
        checkpoint=f"{RESULTS}/checkpoints/{EVALUATION}_greedy_k{{ks}}.pt",
        workload=lambda w: workload.prediction(w.heuristic, grid.split_ks(w.ks), True),
    script:
        "../scripts/predict_greedily.py"


rule pass_on_picks:
    """The picks of the next run's oracle, as the rankings of this run."""
    input:
        searches=lambda w: rules.predict_with_oracle.output.searches.format(
            **{**w, "run": (int(w.run) + 1) % study.runs}
        ),
    output:
        rankings=f"{RESULTS}/rankings/{EVALUATION}/other_seed_k{{ks}}.json",
    log:
        f"{LOGS}/pass_on_picks/{EVALUATION}/k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/pass_on_picks/{EVALUATION}/k{{ks}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    script:
        "../scripts/pass_on_picks.py"
