EVALUATION = "{heuristic}/fold{fold}/run{run}"
MODEL_TYPES = rules.match_types.output.types if study.model else []
# One ready model serves every heuristic, so it reads each sentence alone only once.
ALONE = f"{RESULTS}/predictions/none/fold0/run0/plain_k0.json"


rule predict:
    input:
        model=lambda w: model_of(w, w.mode),
        types=MODEL_TYPES,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=lambda w: rankings_files([w.heuristic], w.run)[0],
        alone=lambda w: ALONE if study.model and w.heuristic != "none" else [],
    output:
        **(
            {"wordpieces": f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.csv"}
            if study.model
            else {}
        ),
        predictions=f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.json",
    log:
        f"{LOGS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.tsv"
    wildcard_constraints:
        mode="plain|target_loss",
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
