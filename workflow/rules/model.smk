rule train:
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=training_rankings,
    output:
        model=model_folder(f"{RESULTS}/models/{{model}}/fold{{fold}}/run{{run}}"),
    log:
        f"{LOGS}/train/{{model}}/fold{{fold}}/run{{run}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **on_model(work_of_training),
    params:
        script=script("train", checkpoint_file, logic=logic("train")),
        logic=logic("train"),
        settings=settings(training_settings),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


use rule train as train_on_corpus with:
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=[rankings_file(name, 0) for name in grid.training_ks(study, FINAL_MODEL)],
    output:
        model=directory(f"{RESULTS}/model"),
    log:
        f"{LOGS}/train_on_corpus.log",
    resources:
        **on_model(work_of_final_training),
    params:
        script=script("train", checkpoint=f"{RESULTS}/checkpoints/model.pt", logic=logic("train")),
        logic=logic("train"),
        settings=settings(final_training_settings),


rule predict:
    input:
        unpack(prediction_inputs),
    output:
        predictions=f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.json",
    log:
        f"{LOGS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.log",
    wildcard_constraints:
        mode="plain|target_loss",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **on_model(work_of_predicting),
    params:
        script=script("predict", checkpoint_file, logic=logic("predict", BASELINE)),
        logic=lambda wildcards: logic("predict", wildcards.heuristic),
        settings=settings(plain_settings),
        # No target names a model that is not kept, so a failed retraining has to show here.
        trained_with=settings(training_settings, logic=logic("train")),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule predict_with_oracle:
    """Reuses the plain predictions wherever it picks the same context."""
    input:
        unpack(prediction_inputs),
        unpack(earlier_searches),
        plain=plain_for_oracle,
    output:
        predictions=f"{RESULTS}/predictions/{EVALUATION}/oracle_k{{ks}}.json",
        helpful=f"{RESULTS}/predictions/{EVALUATION}/helpful_k{{ks}}.json",
        searches=f"{RESULTS}/predictions/{EVALUATION}/searches_k{{ks}}.json",
    log:
        f"{LOGS}/predict/{EVALUATION}/oracle_k{{ks}}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **on_model(work_of_oracle),
    params:
        script=script("predict_with_oracle", checkpoint_file, logic=logic("predict_with_oracle")),
        logic=logic("predict_with_oracle"),
        settings=settings(oracle_settings, candidates=study.candidates),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
