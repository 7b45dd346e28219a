from context_ner.seeds import derive_seed

MODEL = "{model}/fold{fold}/run{run}"
MODEL_FOLDER = directory(f"{RESULTS}/models/{MODEL}")
NO_TRAINING = "This study has a ready `model`, and trains none."
FIRST_WORDS = study.training.first_words
FINAL_MODEL = grid.model_for(study, "none", "plain")
# A model that was not kept is trained again only if the store lacks one of its predictions.
# To look them up, the job needs the rankings of the heuristics that the model is tested with.
TESTED = [] if study.keep_models else [*study.heuristics, *study.oracles, "none"]


rule train:
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=lambda w: rankings_files(grid.training_ks(study, w.model), w.run, FIRST_WORDS),
        tested=lambda w: rankings_files(grid.tested_with(study, w.model, TESTED), w.run),
    output:
        model=MODEL_FOLDER if study.keep_models else temp(MODEL_FOLDER),
        summary=f"{RESULTS}/.summaries/{MODEL}.json",
    log:
        f"{LOGS}/train/{MODEL}.log",
    benchmark:
        f"{BENCHMARKS}/train/{MODEL}.tsv"
    conda:
        ENVIRONMENT
    threads: lambda w: share_of_cores(workflow, trains=True)
    resources:
        **model_resources(lambda w: workload.training(w.model)),
    params:
        settings=lambda w: settings.of_training(
            fitted.for_fold(w.fold), w.model, int(w.fold), int(w.run)
        ),
        checkpoint=f"{RESULTS}/checkpoints/{MODEL}.pt",
        workload=lambda w: workload.training(w.model),
    script:
        "../scripts/train.py"


use rule train as train_on_corpus with:
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=lambda w: (
            refuse(NO_TRAINING)
            if study.model
            else rankings_files(grid.training_ks(study, FINAL_MODEL), 0, FIRST_WORDS)
        ),
    output:
        model=directory(f"{RESULTS}/model"),
        summary=f"{RESULTS}/.summaries/model.json",
    log:
        f"{LOGS}/train_on_corpus.log",
    benchmark:
        f"{BENCHMARKS}/train_on_corpus.tsv"
    resources:
        **model_resources(lambda w: workload.training(FINAL_MODEL, whole=True)),
    params:
        settings={
            "ks": grid.training_ks(study, FINAL_MODEL),
            "held_out": [0] if study.test_corpus else [],
            "recipe": asdict(fitted.for_fold(None).training.recipe),
            "seed": derive_seed(study.seed, "train", FINAL_MODEL),
            "first_words": FIRST_WORDS,
            "max_wordpieces": study.max_wordpieces,
        },
        checkpoint=f"{RESULTS}/checkpoints/model.pt",
        workload=workload.training(FINAL_MODEL, whole=True),
