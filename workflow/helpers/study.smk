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
from context_ner.correction.decisions import digest, find_sheets, read_decisions
from context_ner.errors import UserError, stopping_at_a_user_error
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.plugins import PLUGIN_PATTERN
from context_ner.runner.preflight import check_inputs
from context_ner.corpus.sources import REFERENCES, book_groups, corpus_checksums, encoder_identity

with stopping_at_a_user_error():
    for file in workflow.configfiles:
        check_config_file(Path(file))
    if not workflow.overwrite_configfiles:
        check_for_misnamed_config()
    study = parse_config(config)
    check_config_arguments(workflow.config_settings.config_args or (), study.model_dump())
    by_sheet = {sheet: read_decisions([sheet]) for sheet in find_sheets(study.review)}
    decisions = [decision for found in by_sheet.values() for decision in found]
    CORPUS_SIZE = check_inputs(study, decisions)

RESULTS = study.results.as_posix()
LOGS = f"{RESULTS}/logs"
ENVIRONMENT = Path(workflow.basedir, "envs", "context-ner.yaml")
MIRROR = study.mirror or os.environ.get("CONTEXT_NER_MIRROR")
CORPUS = f"{RESULTS}/downloads/corpus"
FORM = asdict(study.correction.form)
SHEETS = [str(sheet) for sheet, found in by_sheet.items() if found]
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
