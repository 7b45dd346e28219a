# The functions that work out the memory, time and threads of a job.
from context_ner.runner.forecast import expects_gpu, share_of_cores
from context_ner.study import grid

MOST_GROWTH = 3  # a job's memory and time grow with each retry, up to this factor


def memory(megabytes, per_million_words=0):
    """Return a function that gives a small job's memory: its measured use, plus a margin."""
    needed = round(1.3 * (megabytes + per_million_words * workload.words / 1e6))

    def get_memory(wildcards, attempt):
        return needed * min(attempt, MOST_GROWTH)

    return get_memory


def model_memory(get_work):
    def get_memory(wildcards, attempt):
        return get_work(wildcards).megabytes(expects_gpu(this_run)) * min(attempt, MOST_GROWTH)

    return get_memory


def model_minutes(get_work):
    def get_minutes(wildcards, attempt):
        return get_work(wildcards).minutes(expects_gpu(this_run)) * min(attempt, MOST_GROWTH)

    return get_minutes


def get_scoring_memory(wildcards, attempt):
    return workload.scoring_megabytes(grid.split_ks(wildcards.ks)) * min(attempt, MOST_GROWTH)


def get_summary_memory(wildcards, attempt):
    """Return the memory of a job that summarises the scores, such as the report.

    Such a job reads the files of one scoring job at a time. Reading them takes about twice the
    memory of writing them.
    """
    most = max((workload.scoring_megabytes(e.ks) for e in EVALUATIONS), default=0)
    return 2 * most * min(attempt, MOST_GROWTH)


def get_correction_work(wildcards):
    return workload.reading(study.correction.ner_model)


def get_embedding_work(wildcards):
    return workload.reading(study.sentence_encoder)


def get_training_work(wildcards):
    return workload.training(wildcards.model)


def get_final_training_work(wildcards):
    return workload.training(grid.final_model(study), whole=True)


def get_prediction_work(wildcards):
    e = evaluation_of(wildcards)
    return workload.prediction(e.heuristic, e.ks, e.experiment.sees_gold_tags)


def get_training_threads(wildcards):
    return share_of_cores(this_run, trains=True)


def get_prediction_threads(wildcards):
    return share_of_cores(this_run, trains=False)
