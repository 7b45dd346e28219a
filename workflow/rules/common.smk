# Reads and checks the config, and names what the rules share.
import re
from dataclasses import asdict, replace
from pathlib import Path

from context_ner.correction.review_folder import gather_decisions, own_character_lists
from context_ner.errors import UserError, stopping_at_a_user_error
from context_ner.migration.adoption import adopt
from context_ner.model.sources import source_identity
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.runner.forecast import expects_gpu, share_of_cores
from context_ner.runner.planning import check_receipts_in_every_dag
from context_ner.runner.preflight import check_inputs
from context_ner.study import grid, loading, settings

with stopping_at_a_user_error():
    if workflow.modifier.path_modifier.prefix:
        raise UserError("Import this module without a `prefix:`. `study` names its folder.")
    if not Path(str(workflow.current_basedir)).is_dir():
        raise UserError(
            "Import this module from a clone, and not by URL. It must read its own scripts to "
            "tell which results are up to date."
        )
    # Later sources win: the defaults, the working folder's config.yaml, --configfile, --config.
    command_line = workflow.config_settings if workflow.modifier.is_main_snakefile() else None
    if command_line and loading.check_files(workflow.overwrite_configfiles):

        configfile: "config.yaml"

    checked = check_inputs(loading.read_study(config, command_line))
    fitted, study, workload = checked.fitted, checked.fitted.study, checked.workload
    # Jobs get what was read here, so that a save during the run cannot confuse them.
    decisions = gather_decisions(study.review, study.results)
    own_lists = own_character_lists(study.review)


check_receipts_in_every_dag(adopt)

RESULTS = study.results.as_posix()
LOGS, BENCHMARKS = f"{RESULTS}/logs", f"{RESULTS}/benchmarks"
EVALUATION = "{heuristic}/fold{fold}/run{run}"
PREDICTIONS = f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.json"
ENVIRONMENT = "../../envs/context-ner.yaml"
EVALUATIONS = list(grid.evaluations(study)) if study.is_scored else []
GRID = [e for e in EVALUATIONS if e.mode in ("plain", "oracle")]
ANY_HEURISTIC = "|".join([*HEURISTICS, *map(re.escape, study.own_retrievers)])


wildcard_constraints:
    heuristic=ANY_HEURISTIC,
    model=f"(?:{ANY_HEURISTIC}|{grid.SHARED_MODEL})(?:{grid.TARGET_LOSS})?",
    mode="|".join([*grid.MODES, grid.REACH + r"\d+"]),
    within=r"|_reach\d+",
    fold=r"\d+",
    run=r"\d+",
    ks=r"\d+(-\d+)*",


def untracked(value):
    """Snakemake reruns no job for a param that is a function of `input`."""
    return lambda wildcards, input: value


def model_contents(source, keep_head):
    return lambda wildcards: {"contents": source_identity(source), "keep_head": keep_head}


def memory(megabytes, per_million_words=0):
    """From what was measured, with a margin that grows on a retry."""
    needed = round(1.3 * (megabytes + per_million_words * workload.words / 1e6))
    return lambda wildcards, attempt: needed * min(attempt, 3)


def model_resources(work):
    return {
        "mem_mb": lambda w, attempt: work(w).megabytes(expects_gpu(workflow)) * min(attempt, 3),
        "runtime": lambda w, attempt: work(w).minutes(expects_gpu(workflow)) * min(attempt, 3),
        "gpu": 1,
    }


def rankings_files(heuristics, run, reach=None):
    end = f"_reach{reach}.json" if reach else ".json"
    return [f"{RESULTS}/rankings/{h}/run{grid.ranking_run(h, int(run))}{end}" for h in heuristics]


def files_of(pattern, evaluations):
    return [pattern.format(**{**asdict(e), "ks": "-".join(map(str, e.ks))}) for e in evaluations]


def evaluation_of(w, mode):
    return grid.Evaluation(w.heuristic, mode, int(w.fold), int(w.run), grid.split_ks(w.ks))


def predictions_of(*evaluations):
    return files_of(PREDICTIONS, [grid.predicted_as(e) for e in evaluations])


def context_of(w):
    if w.mode == "other_seed":
        return rules.pass_on_picks.output.rankings.format(**w)
    return rankings_files([w.heuristic], w.run, grid.reach_of(w.mode))[0]


def model_of(w, mode):
    if study.model:
        return rules.download_ready_model.output.folder
    return rules.train.output.model.format(model=grid.model_for(study, w.heuristic, mode), **w)


def reused_by_oracle(w):
    """The plain predictions and, at a further k, its own search at the k of training."""
    oracle = evaluation_of(w, "oracle")
    files = {"plain": predictions_of(grid.plain_for(study, oracle))}
    if (ks := grid.main_batch(study, w.heuristic, "oracle")) not in ((), oracle.ks):
        pattern = rules.predict_with_oracle.output.searches
        files["earlier_searches"] = files_of(pattern, [replace(oracle, ks=ks)])
    return {name: file for name, [file] in files.items()}
