import shutil
import time

from snakemake.utils import available_cpu_count

from context_ner.runner import locks, machine, warm_start
from context_ner.cores import RUN_CORES_VARIABLE, RUN_VARIABLE
from context_ner.runner.cost.forecast import Machine, forecast, is_long, probe_speed
from context_ner.runner.cost.workload import EncoderSize, all_work, training_length

STATE = Path(".snakemake")
SECONDS_TO_READ = 10
WORK_OF = {
    "train": work_of_training,
    "train_on_corpus": work_of_final_training,
    "predict": work_of_predicting,
    "predict_with_oracle": work_of_oracle,
}

os.environ[RUN_VARIABLE] = str(os.getpid())
if workflow.is_main_process and not workflow.dryrun:
    locks.clear_stale_locks(STATE)


def prepare_run():
    if workflow.global_resources.get("gpu").value == 0:
        os.environ.update(CUDA_VISIBLE_DEVICES="")
    if workflow.local_exec:
        limit_to_this_machine()
        warn_without_a_gpu()
    else:
        locks.note_cluster_run(STATE)
    try:
        if not workflow.touch:
            announce_cost()
    except UserError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    remove_earlier_figures()
    if workflow.local_exec and sys.platform == "linux" and not uses_conda():
        warm_start.start_server()
    if LogHandler.active:
        due = workflow.dag.needrun_jobs()
        LogHandler.active.start({workflow.dag.jobid(job): rough_seconds(job) for job in due})


def rough_seconds(job):
    if job.name == "ask_model":
        return needs.seconds(work_of_reading(None), EncoderSize(), expects_gpu())
    if job.name not in WORK_OF:
        return 1
    encoder = encoder_size(Path(RESULTS, "downloads", "encoder"))
    return 1 + needs.seconds(WORK_OF[job.name](job.wildcards), encoder, expects_gpu())


def where_results_are():
    for target in {"review", "character_lists"} & set(workflow.dag_settings.targets):
        lines = Path(LOGS, f"{target}.log").read_text().splitlines()
        return "\n".join(line for line in lines if not line.startswith("["))
    if made := [str(file) for file in workflow.dag_settings.targets if "/" in str(file)]:
        return f"Up to date: {', '.join(made)}"
    lines = [f"The results are in {RESULTS}"] if study.results.exists() else []
    if (model := Path(rules.train_on_corpus.output.model)).exists():
        lines.append(f"To use the model: context-ner tag FILE --out DIR --model {model}")
    if (page := study.results / "report.html").exists():
        lines.append(f"To read them, open {page}")
    return "\n".join(lines)


def remove_earlier_figures():
    """Those that an earlier config of this study drew, and this one does not."""
    if any(job.name.startswith("plot_") for job in workflow.dag.needrun_jobs()):
        for name in [
            *(f"figure_{number}" for number in range(1, 10)),
            "figure_3_helpful",
            "review",
        ]:
            for file in (f"{RESULTS}/figures/{name}.{suffix}" for suffix in ("png", "pdf")):
                if file not in figure_files():
                    Path(file).unlink(missing_ok=True)


def warn_without_a_gpu():
    needs_one = any(job.name in WORK_OF for job in workflow.dag.needrun_jobs())
    if needs_one and expects_gpu() and not machine.has_gpu():
        logger.warning("Warning: torch finds no GPU that it can use, so the jobs run on the CPU.")


def limit_to_this_machine():
    """Snakemake would start as many jobs as --cores says, even on a smaller machine."""
    cores = min(workflow.cores, available_cpu_count())
    workflow.register_resource("_cores", cores)
    os.environ[RUN_CORES_VARIABLE] = str(cores)
    if workflow.global_resources.get("mem_mb").value is None:
        megabytes = round(0.85 * machine.memory_bytes() / 1e6)
        workflow.register_resource("mem_mb", megabytes)
        # Without this, a scheduler that is already made would give memory back but never take it.
        workflow.scheduler.global_resources["mem_mb"] = megabytes


def announce_cost():
    due = list(workflow.dag.needrun_jobs())
    names = {job.name for job in due}
    is_asked = "cost" in names
    jobs = [WORK_OF[job.name](job.wildcards) for job in due if job.name in WORK_OF]
    encoder = Path(RESULTS, "downloads", "encoder")
    if is_asked or "download_encoder" in names:
        encoder = Path(study.encoder).expanduser()
    if is_asked and not study.trains:
        logger.warning("This study trains nothing.")
    elif is_asked:
        jobs = all_work(study, CORPUS_SIZE)
        logger.warning(describe_cost(jobs, encoder, time_encoder(encoder), [study.results]))
    elif is_long(jobs, encoder_size(encoder)):
        replaced = [Path(job.output.model) for job in due if job.name == "train"]
        replaced.append(study.results / "checkpoints")
        try:
            speed = time_encoder(encoder)
        except UserError as error:  # The jobs may still work, as on a cluster's other machines.
            logger.warning(str(error))
        else:
            logger.warning(describe_cost(jobs, encoder, speed, replaced))
        if sys.stderr.isatty():
            logger.warning(f"Starting in {SECONDS_TO_READ} s. Ctrl-C stops it.")
            time.sleep(SECONDS_TO_READ)


def time_encoder(encoder):
    logger.info("Timing the encoder on this machine, to tell what the study will cost...")
    model = grid.model_for(study, [BASELINE, *study.heuristics, *study.oracles][-1], "plain")
    length = round(training_length(study, CORPUS_SIZE, model))
    try:
        return probe_speed(
            str(encoder), length, study.training.batch_size, study.prediction.bfloat16
        )
    except UserError as error:
        raise UserError(f"The cost is unknown, because {study.encoder} could not be timed: {error}")


def describe_cost(jobs, encoder, speed, replaced):
    free = shutil.disk_usage(study.results if study.results.exists() else ".").free
    free += sum(file.stat().st_size for folder in replaced for file in folder.rglob("*"))
    at_once = jobs_at_once(jobs, encoder_size(encoder))
    machine = Machine(at_once, free / 1e6, submits_jobs=not workflow.local_exec)
    return f"\n{forecast(jobs, CORPUS_SIZE, study.keep_models, speed, machine)}\n"


def jobs_at_once(jobs, encoder):
    if not workflow.local_exec:
        return workflow.nodes
    limits = workflow.global_resources
    memory = max(needs.model_memory(job, encoder, CORPUS_SIZE, expects_gpu()) for job in jobs)
    fitting = limits.get("mem_mb").value // memory
    return max(1, min(workflow.cores, fitting, limits.get("gpu").value or fitting))


if LogHandler.active:
    LogHandler.active.where_results_are = where_results_are
