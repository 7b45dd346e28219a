from context_ner.runner.cost import resources as needs
from context_ner.runner.cost.workload import (
    encoder_size,
    prediction_work,
    reading_work,
    training_work,
)


def small(rule):
    return {
        "mem_mb": retried(lambda wildcards: needs.small_memory(rule, CORPUS_SIZE)),
        "runtime": retried(lambda wildcards: needs.small_minutes(rule, CORPUS_SIZE)),
        "gpu": 0,
    }


def on_model(work, download="encoder"):
    """Snakemake asks again when a job is due, and by then the model's size can be read."""

    def ask(need):
        folder = Path(RESULTS, "downloads", download)
        return retried(lambda w: need(work(w), encoder_size(folder), CORPUS_SIZE, expects_gpu()))

    return {"mem_mb": ask(needs.model_memory), "runtime": ask(needs.model_minutes), "gpu": 1}


def retried(need):
    return lambda wildcards, attempt: need(wildcards) * min(attempt, 3)


def expects_gpu():
    """`--resources gpu=0` keeps a cluster's jobs off the GPUs."""
    limit = workflow.global_resources.get("gpu").value
    return not workflow.local_exec if limit is None else limit > 0


def work_of_reading(wildcards):
    return reading_work(CORPUS_SIZE)


def work_of_training(wildcards):
    return training_work(study, CORPUS_SIZE, wildcards.model)


def work_of_final_training(wildcards):
    return training_work(study, CORPUS_SIZE, FINAL_MODEL, whole=True)


def work_of_predicting(wildcards, oracle=False):
    return prediction_work(study, CORPUS_SIZE, wildcards.heuristic, split_ks(wildcards.ks), oracle)


def work_of_oracle(wildcards):
    return work_of_predicting(wildcards, oracle=True)
