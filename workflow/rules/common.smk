# Reads and checks the config, and names the files and jobs that several stages share.
import re

from context_ner.correction.user_copies import ORIGINALS
from context_ner.correction.review_folder import gather_decisions
from context_ner.errors import UserError, stopping_at_a_user_error
from context_ner.experiments import EXPERIMENTS, MODES
from context_ner.experiments.cells import GRID_MODES, PLAIN_MODE
from context_ner.experiments.reach import REACH
from context_ner.migration.store_import import adopt
from context_ner.report.figures.catalogue import figures_of
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.runner.planning import check_receipts_in_every_dag
from context_ner.runner.preflight import check_inputs
from context_ner.runner.snakemake_internals import WorkflowRun, check_version
from context_ner.runner.stale_reports import tidy_up_at_exit
from context_ner.study import grid, loading

this_run = WorkflowRun(workflow)

with stopping_at_a_user_error():
    check_version()
    if this_run.has_module_prefix:
        raise UserError("Import this module without a `prefix:`. `study` names its folder.")
    if not this_run.is_read_from_a_folder:
        raise UserError(
            "Import this module from a clone, and not by URL. It must read its own scripts to "
            "tell which results are up to date."
        )
    has_own_config = not this_run.is_a_module and loading.check_files(this_run.config_files)

if has_own_config:

    configfile: "config.yaml"


with stopping_at_a_user_error():
    # Later sources win: the defaults, the working folder's config.yaml, --configfile, --config.
    if this_run.is_a_module:
        checked = check_inputs(loading.read_study(config))
    else:
        given, arguments = this_run.given_config, this_run.config_arguments
        checked = check_inputs(loading.read_study(config, given, arguments))
    fitted, study, workload = checked.fitted, checked.fitted.study, checked.workload
    # The review's decisions are read once, so that saving a sheet during the run affects no job.
    decisions = gather_decisions(study.review, study.results)


ENVIRONMENT = "../../envs/context-ner.yaml"
RESULTS = study.results.as_posix()
LOGS = f"{RESULTS}/logs"
BENCHMARKS = f"{RESULTS}/benchmarks"
CORPUS = f"{RESULTS}/downloads/corpus"
CORRECTION = f"{RESULTS}/{ORIGINALS}"
EVALUATION = "{heuristic}/fold{fold}/run{run}"
PREDICTIONS = f"{RESULTS}/predictions/{EVALUATION}/{{mode}}_k{{ks}}.json"
FIGURE_FILES = expand(
    f"{RESULTS}/figures/{{name}}.{{suffix}}",
    name=[figure.name for figure in figures_of(study)],
    suffix=["png", "pdf", "svg"],
)

EVALUATIONS = list(grid.evaluations(study)) if study.is_scored else []
DEV_EVALUATIONS = grid.dev_evaluations(study)
PLAIN_EVALUATIONS = [e for e in EVALUATIONS if e.mode == PLAIN_MODE]
GRID_EVALUATIONS = [e for e in EVALUATIONS if e.mode in GRID_MODES]
# Without automatic rules or decisions, no entity changes, so training need not wait for `flag`.
CORRECTS = bool(decisions or study.correction.has_rules)

ANY_HEURISTIC = "|".join([*HEURISTICS, *map(re.escape, study.own_retrievers)])
ANY_MODEL_SUFFIX = "|".join(f"-{name}" for name, each in EXPERIMENTS.items() if each.recipe)


wildcard_constraints:
    heuristic=ANY_HEURISTIC,
    model=f"(?:{ANY_HEURISTIC}|{grid.SHARED_MODEL})(?:{ANY_MODEL_SUFFIX})?",
    mode="|".join([*MODES, rf"{REACH}\d+"]),
    within=rf"|_{REACH}\d+",
    fold=r"\d+",
    run=r"\d+",
    ks=r"\d+(-\d+)*",


include: "common/inputs.smk"
include: "common/params.smk"
include: "common/resources.smk"


check_receipts_in_every_dag(adopt)
finish_run = tidy_up_at_exit(this_run, study.results, FIGURE_FILES)


onsuccess:
    finish_run()
