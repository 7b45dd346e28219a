import shutil
import time

import psutil
from snakemake.utils import available_cpu_count

from context_ner import interruptions
from context_ner.forecast import Machine, forecast, is_long, probe_speed
from context_ner.workload import all_work, training_length

STATE = Path(".snakemake")
SECONDS_TO_READ = 10

os.environ[interruptions.RUN_VARIABLE] = str(os.getpid())
if workflow.is_main_process:
    interruptions.clear_stale_locks(STATE)


def prepare_run():
    if workflow.local_exec:
        limit_to_this_machine()
    else:
        interruptions.note_cluster_run(STATE)
    try:
        if not workflow.touch:
            announce_cost()
    except UserError as error:
        sys.exit(f"Error: {error}")


def limit_to_this_machine():
    """Snakemake would start as many jobs as --cores says, even on a smaller machine."""
    workflow.register_resource("_cores", min(workflow.cores, available_cpu_count()))
    if workflow.global_resources.get("mem_mb").value is None:
        workflow.register_resource("mem_mb", round(0.85 * psutil.virtual_memory().total / 1e6))


def announce_cost():
    work_of = {
        "train": work_of_training,
        "predict": work_of_predicting,
        "predict_with_oracle": work_of_oracle,
    }
    due = list(workflow.dag.needrun_jobs())
    names = {job.name for job in due}
    jobs = [work_of[job.name](job.wildcards) for job in due if job.name in work_of]
    if "cost" in names:
        jobs = all_work(study, CORPUS_SIZE)
    encoder = Path(RESULTS, "downloads", "encoder")
    if "download_encoder" in names or "cost" in names:
        encoder = Path(study.encoder).expanduser()
    if not (jobs and ("cost" in names or is_long(jobs, encoder_size(encoder)))):
        return
    logger.info("Timing the encoder on this machine, to tell what the study will cost...")
    model = grid.model_for(study, [*study.heuristics, *study.oracles][-1])
    length = round(training_length(study, CORPUS_SIZE, model))
    speed = probe_speed(str(encoder), length, study.training.batch_size)
    if not speed:
        logger.warning("The cost is unknown: the encoder could not be loaded and timed.")
        return
    machine = Machine(
        jobs_at_once(jobs, encoder_size(encoder)),
        free_megabytes=shutil.disk_usage(study.results if study.results.exists() else ".").free
        / 1e6,
        submits_jobs=not workflow.local_exec,
    )
    lines = forecast(jobs, CORPUS_SIZE, study.keep_models, speed, machine)
    logger.warning("\n  ".join(["\nWhat this will cost:", *lines]) + "\n")
    if sys.stderr.isatty() and "cost" not in names:
        print(f"Starting in {SECONDS_TO_READ} s. Ctrl-C stops it.", file=sys.stderr)
        time.sleep(SECONDS_TO_READ)


def jobs_at_once(jobs, encoder):
    if not workflow.local_exec:
        return workflow.nodes
    limits = workflow.global_resources
    memory = max(needs.model_memory(job, encoder, CORPUS_SIZE, expects_gpu()) for job in jobs)
    fitting = limits.get("mem_mb").value // memory
    return max(1, min(workflow.cores, fitting, limits.get("gpu").value or fitting))
