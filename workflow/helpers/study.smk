# Reads and checks the config, and names what the rules share.
import json
import os
from dataclasses import asdict


from context_ner.study import grid
from context_ner.study import published
from context_ner.study.config import BASELINE, parse_config
from context_ner.study.config_files import (
    check_config_arguments,
    check_config_file,
    check_for_misnamed_config,
)
from context_ner.correction.copies import COPIES, ORIGINALS
from context_ner.correction.decisions import digest
from context_ner.errors import UserError, stopping_at_a_user_error
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.plugins import PLUGIN_PATTERN
from context_ner.runner.preflight import (
    LISTS_FOLDER,
    check_inputs,
    gather_decisions,
    own_character_lists,
)
from context_ner.corpus.sources import REFERENCES, book_groups, corpus_checksums, encoder_identity

with stopping_at_a_user_error():
    for file in workflow.configfiles:
        check_config_file(Path(file))
    if not workflow.overwrite_configfiles:
        check_for_misnamed_config()
    study = parse_config(config)
    check_config_arguments(workflow.config_settings.config_args or (), study.model_dump())
    CORPUS_SIZE = check_inputs(study)
    decisions = gather_decisions(study, workflow.is_main_process and not workflow.dryrun)
    OWN_LISTS = own_character_lists(study)

RESULTS = study.results.as_posix()
LOGS = f"{RESULTS}/logs"
ENVIRONMENT = Path(workflow.basedir, "envs", "context-ner.yaml")
MIRROR = study.mirror or os.environ.get("CONTEXT_NER_MIRROR")
CORPUS = f"{RESULTS}/downloads/corpus"
WORK = f"{RESULTS}/{ORIGINALS}"
FORM = asdict(study.correction.form)
# Jobs get the decisions that were read here, so that a save during the run cannot confuse them.
REVIEW = {"decisions": [asdict(decision) for decision in decisions], "results": RESULTS}
DECISIONS = digest(decisions)
EVALUATION = "{heuristic}/fold{fold}/run{run}"
EVALUATIONS = list(grid.evaluations(study)) if study.trains else []
GRID = [e for e in EVALUATIONS if e.mode in ("plain", "oracle")]
FINAL_MODEL = grid.model_for(study, BASELINE, "plain")
ANY_HEURISTIC = "|".join([*HEURISTICS, PLUGIN_PATTERN])


wildcard_constraints:
    heuristic=ANY_HEURISTIC,
    model=f"(?:{ANY_HEURISTIC}|{grid.SHARED_MODEL})(?:{grid.TARGET_LOSS})?",
    mode="plain|oracle|helpful|target_loss",
    fold=r"\d+",
    run=r"\d+",
    ks=r"\d+(-\d+)*",
