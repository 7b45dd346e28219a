import json
import os
import shlex
import sys
from dataclasses import asdict
from functools import cache

from snakemake.settings.types import DeploymentMethod

from context_ner.study import grid
from context_ner.study import published
from context_ner.bundle import PACKAGE
from context_ner.study.config import BASELINE, parse_config
from context_ner.study.config_files import check_config_file, check_for_misnamed_config
from context_ner.correction.decisions import digest, find_sheets, read_decisions
from context_ner.correction.rules import RULES
from context_ner.errors import stopping_at_a_user_error
from context_ner.runner.fingerprint import fingerprint
from context_ner.retrieval.heuristics import HEURISTICS, heuristic_named
from context_ner.retrieval.plugins import PLUGIN_PATTERN, plugin_file
from context_ner.runner.preflight import check_inputs
from context_ner.seeds import derive_seed
from context_ner.corpus.sources import REFERENCES, book_groups, corpus_checksums, encoder_identity
from context_ner.files.storage import checksum, discard

with stopping_at_a_user_error():
    for file in workflow.configfiles:
        check_config_file(Path(file))
    if not workflow.overwrite_configfiles:
        check_for_misnamed_config()
    study = parse_config(config)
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
FINAL_CHECKPOINT = f"{RESULTS}/checkpoints/model.pt"
ANY_HEURISTIC = "|".join([*HEURISTICS, PLUGIN_PATTERN])


wildcard_constraints:
    heuristic=ANY_HEURISTIC,
    model=f"(?:{ANY_HEURISTIC}|{grid.SHARED_MODEL})(?:{grid.TARGET_LOSS})?",
    mode="plain|oracle|helpful|target_loss",
    fold=r"\d+",
    run=r"\d+",
    ks=r"\d+(-\d+)*",


# Snakemake compares the params `logic` and `settings` with the last run's. It does not compare
# `script`, because that is computed from `input`; so the paths of Python and of the package go
# there, and a reinstall reruns nothing.


def script_path(name):
    return Path(workflow.basedir, "workflow", "scripts", f"{name}.py")


def script(name, untracked=lambda wildcards: {}, **constant):
    """The command that calls a script's main() with the job's named files and these arguments."""

    def command(wildcards, input, output):
        in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        python = "python" if in_conda else sys.executable
        label = " ".join([name, *(f"{key}={value}" for key, value in wildcards.items())])
        arguments = [
            dict(input.items()),
            {**dict(output.items()), **untracked(wildcards), **constant},
        ]
        words = [python, "-P", PACKAGE / "launch.py", script_path(name), label]
        words += [json.dumps(each, default=str) for each in arguments]
        return shlex.join(map(str, words))

    return command


def settings(arguments=lambda wildcards: {}, **constant):
    """More arguments for main(), as one value, because Snakemake compares params without names."""
    return lambda wildcards: json.dumps({**constant, **arguments(wildcards)}, sort_keys=True)


@cache
def logic(name, heuristic=None):
    only = dict.fromkeys(["HEURISTICS", "GUIDES"], heuristic) if heuristic else None
    return fingerprint(script_path(name), only)


def retrieval_logic(wildcards):
    name = wildcards.heuristic
    return [logic("retrieve", name), None if name in HEURISTICS else checksum(plugin_file(name))]


def corpus_part(wildcards):
    corpus = REFERENCES[study.corpus] if wildcards.part == "reference" else study.corpus
    return {
        "corpus": corpus,
        "part": "characters" if wildcards.part == "characters" else "texts",
        "test_corpus": study.test_corpus,
        "join_chapters": study.join_chapters,
    }


def given_split(wildcards):
    return {"corpus": CORPUS} if study.test_corpus else {}


def model_opinions(wildcards):
    return {"opinions": rules.ask_model.output.opinions} if study.correction.model else {}


def questions_if_they_matter(wildcards):
    """With nothing to apply and nothing decided, no training waits for the flags."""
    matter = SHEETS or RULES.keys() & set(study.correction.apply)
    return {"questions": rules.flag.output.questions} if matter else {}


def rankings_file(heuristic, run):
    return f"{RESULTS}/rankings/{heuristic}/run{grid.ranking_run(heuristic, int(run))}.json"


def documents_to_rank(wildcards):
    if heuristic_named(wildcards.heuristic).needs_pos:
        return rules.tag_parts_of_speech.output.tagged
    return rules.split.output.documents


def training_rankings(wildcards):
    return [rankings_file(name, wildcards.run) for name in grid.training_ks(study, wildcards.model)]


def model_of(wildcards):
    mode = wildcards.get("mode", "oracle")
    return wildcards.get("model") or grid.model_for(study, wildcards.heuristic, mode)


def training_settings(wildcards):
    fold, run = int(wildcards.fold), int(wildcards.run)
    # A model with no loss on the context has the seed, and so the very inputs, of its twin.
    model, is_control, _ = model_of(wildcards).partition(grid.TARGET_LOSS)
    return {
        "ks": grid.training_ks(study, model),
        "held_out": grid.held_out_folds(study, fold),
        "recipe": {**asdict(study.training.recipe), "loss_on_context": not is_control},
        "seed": derive_seed(study.seed, "train", model, fold, run),
    }


def final_training_settings(wildcards):
    return {
        "ks": grid.training_ks(study, FINAL_MODEL),
        "held_out": [0] if study.test_corpus else [],
        "recipe": asdict(study.training.recipe),
        "seed": derive_seed(study.seed, "train", FINAL_MODEL),
    }


def model_folder(pattern):
    return directory(pattern) if study.keep_models else temp(directory(pattern))


def checkpoint_file(wildcards):
    """It is no output, because Snakemake deletes those when a job fails."""
    name = "fold{fold}/run{run}.pt".format(**wildcards)
    return {"checkpoint": f"{RESULTS}/checkpoints/{model_of(wildcards)}/{name}"}


def prediction_inputs(wildcards):
    return {
        "model": rules.train.output.model.format(model=model_of(wildcards), **wildcards),
        "documents": rules.split.output.documents,
        "folds": rules.make_folds.output.folds,
        "rankings": rankings_file(wildcards.heuristic, wildcards.run),
    }


def prediction_settings(wildcards):
    return {
        "fold": grid.scored_fold(study, int(wildcards.fold)),
        "ks": split_ks(wildcards.ks),
        **study.prediction.model_dump(),
    }


def plain_settings(wildcards):
    is_guided = heuristic_named(wildcards.heuristic).kind == "guided"
    guided = {"candidates": study.candidates} if is_guided else {}
    return {**prediction_settings(wildcards), "heuristic": wildcards.heuristic, **guided}


def oracle_settings(wildcards):
    is_scored = heuristic_named(wildcards.heuristic).is_scored
    return {**prediction_settings(wildcards), "is_scored": is_scored}


def plain_for_oracle(wildcards):
    ks = grid.plain_batch_for_oracle(study, wildcards.heuristic, split_ks(wildcards.ks))
    pattern = rules.predict.output.predictions
    return pattern.format(**{**wildcards, "mode": "plain", "ks": join_ks(ks)})


def earlier_searches(wildcards):
    """An oracle at a further k carries on from its search at the k of training."""
    trained = join_ks(grid.main_batch(study, wildcards.heuristic, "oracle"))
    if trained in ("", wildcards.ks):
        return {}
    pattern = rules.predict_with_oracle.output.searches
    return {"earlier_searches": pattern.format(**{**wildcards, "ks": trained})}


def score_settings(wildcards):
    return {
        "heuristic": wildcards.heuristic,
        "mode": wildcards.mode,
        "held_out": grid.held_out_folds(study, int(wildcards.fold)),
        "decodings": study.all_decodings,
        "fold": int(wildcards.fold),
        "run": int(wildcards.run),
    }


def join_ks(ks):
    return "-".join(map(str, ks))


def split_ks(text):
    return tuple(map(int, text.split("-")))


def files_of(pattern, evaluations):
    return [pattern.format(**{**asdict(e), "ks": join_ks(e.ks)}) for e in evaluations]


def figure_files():
    names = grid.figure_names(study)
    names += ["review"] if study.corpus in REFERENCES else []
    return expand(f"{RESULTS}/figures/{{name}}.{{suffix}}", name=names, suffix=["png", "pdf"])


def report_files():
    return rules.write_report.output if study.trains else []


def error_files():
    return rules.list_errors.output if study.trains else []


def downloads_in_use():
    names = ["corpus", "characters"]
    names += ["encoder"] if study.trains else []
    names += ["ner_model"] if study.correction.model else []
    return expand(f"{RESULTS}/downloads/{{name}}", name=names)
