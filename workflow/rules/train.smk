# Trains the models.
from context_ner.study import settings

MODEL = "{model}/fold{fold}/run{run}"
MODEL_FOLDER = directory(f"{RESULTS}/models/{MODEL}")


rule train:
    """Train one model."""
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=get_training_rankings,
        tested=get_rankings_for_lookup,
    output:
        model=MODEL_FOLDER if study.keep_models else temp(MODEL_FOLDER),
        summary=f"{RESULTS}/.summaries/{MODEL}.json",
    log:
        f"{LOGS}/train/{MODEL}.log",
    benchmark:
        f"{BENCHMARKS}/train/{MODEL}.tsv"
    conda:
        ENVIRONMENT
    threads: get_training_threads
    resources:
        gpu=1,
        mem_mb=model_memory(get_training_work),
        runtime=model_minutes(get_training_work),
    params:
        settings=get_training_settings,
        checkpoint=f"{RESULTS}/checkpoints/{MODEL}.pt",
        workload=get_training_work,
    script:
        "../scripts/train.py"


# Each model of a cross-validation lacks one fold, so the model to export trains on all documents.
use rule train as train_on_corpus with:
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=get_final_training_rankings,
    output:
        model=directory(f"{RESULTS}/models/whole_corpus"),
        summary=f"{RESULTS}/.summaries/model.json",
    log:
        f"{LOGS}/train_on_corpus.log",
    benchmark:
        f"{BENCHMARKS}/train_on_corpus.tsv"
    resources:
        gpu=1,
        mem_mb=model_memory(get_final_training_work),
        runtime=model_minutes(get_final_training_work),
    params:
        settings=settings.of_final_training(fitted.for_fold(None)),
        checkpoint=f"{RESULTS}/checkpoints/model.pt",
        workload=get_final_training_work,
