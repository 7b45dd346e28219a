# Scores the predictions, and collects the scores and other measurements into the study's tables.
from dataclasses import asdict, replace
from pathlib import Path

from context_ner.experiments.cells import PLAIN_MODE
from context_ner.experiments.experiment import DEVELOPMENT
from context_ner.experiments.target_first import TARGET_FIRST
from context_ner.retrieval.plugins import plugin_version
from context_ner.study import grid
from context_ner.study.revisions import used_model_folders

MODELS = grid.trained_models(study)
DOWNLOADS = ["corpus", "characters", *used_model_folders(study, CORRECTS)]
MOVED_EVALUATIONS = [e for e in EVALUATIONS if e.mode == TARGET_FIRST.name]


rule score:
    """Decode one file of predictions, and write its scores, counts and errors."""
    input:
        predictions=get_scored_predictions,
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
    output:
        scores=f"{RESULTS}/scores/{EVALUATION}/{{mode}}_k{{ks}}.csv",
        counts=f"{RESULTS}/scores/{EVALUATION}/{{mode}}_k{{ks}}_counts.csv",
        errors=f"{RESULTS}/scores/{EVALUATION}/{{mode}}_k{{ks}}_errors.json",
    log:
        f"{LOGS}/score/{EVALUATION}/{{mode}}_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/score/{EVALUATION}/{{mode}}_k{{ks}}.tsv"
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=get_scoring_memory,
    params:
        settings=get_scoring_settings,
    script:
        "../scripts/score.py"


rule record_provenance:
    """Record the study's settings, package versions, checksums, models and notices.

    The job waits for the scores, so that it describes a study that has run.
    """
    input:
        downloads=expand(f"{RESULTS}/downloads/{{name}}", name=DOWNLOADS),
        sentences=rules.split.output if study.is_scored else [],
        summaries=[rules.train.output.summary.format(model=m, fold=f, run=r) for m, f, r in MODELS],
        changed=rules.correct.output.changed if CORRECTS else [],
        folds=rules.make_folds.output.folds if study.is_scored else [],
        of_types=rules.match_types.output.notices if study.model else [],
        follows=files_of(rules.score.output.scores, EVALUATIONS) or rules.correct.output,
    output:
        config=f"{RESULTS}/provenance/config.yaml",
        versions=f"{RESULTS}/provenance/versions.yaml",
        checksums=f"{RESULTS}/provenance/checksums.sha256",
        models=f"{RESULTS}/provenance/models.csv",
        notices=f"{RESULTS}/provenance/notices.json",
    log:
        f"{LOGS}/record_provenance.log",
    benchmark:
        f"{BENCHMARKS}/record_provenance.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    params:
        settings={
            "study": study.model_dump(exclude={"mirror", "figures"}),
            "retrievers": {name: plugin_version(name) for name in study.own_retrievers},
            "trained": MODELS,
            "fitting": fitted.notices,
            "held_out": [grid.held_out_folds(study, fold) for fold in study.folds_to_run],
            "scored": [grid.scored_fold(study, fold) for fold in study.folds_to_run],
        },
    script:
        "../scripts/record_provenance.py"


rule collect_metrics:
    """Collect the results of all scoring jobs into the study's tables."""
    input:
        scores=get_all_scores,
        job_counts=files_of(rules.score.output.counts, EVALUATIONS),
        provenance=rules.record_provenance.output,
    output:
        metrics=report(f"{RESULTS}/metrics.csv", category="Tables", subcategory=study.study),
        controls=report(f"{RESULTS}/controls.csv", category="Tables", subcategory=study.study),
        counts=f"{RESULTS}/counts.csv",
        truncation=f"{RESULTS}/truncation.csv",
    log:
        f"{LOGS}/collect_metrics.log",
    benchmark:
        f"{BENCHMARKS}/collect_metrics.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    params:
        settings={
            "ks": grid.tested_ks(study),
            "is_trained": study.trains,
            "rows": [len({0, *e.ks}) * len(study.all_decodings) for e in EVALUATIONS],
        },
    script:
        "../scripts/collect_metrics.py"


rule collect_dev_metrics:
    """Collect the scores on the development set, by which a method is chosen."""
    input:
        scores=files_of(rules.score.output.scores, DEV_EVALUATIONS),
    output:
        dev_metrics=f"{RESULTS}/dev_metrics.csv",
    log:
        f"{LOGS}/collect_dev_metrics.log",
    benchmark:
        f"{BENCHMARKS}/collect_dev_metrics.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    params:
        settings={
            "ks": {DEVELOPMENT.name: grid.tested_ks(study)[PLAIN_MODE]},
            "rows": [len({0, *e.ks}) * len(study.all_decodings) for e in DEV_EVALUATIONS],
        },
    script:
        "../scripts/collect_dev_metrics.py"


rule trace_learning:
    """Tabulate each model's training loss and development F1."""
    input:
        models=[rules.train.output.model.format(model=m, fold=f, run=r) for m, f, r in MODELS],
    output:
        learning=f"{RESULTS}/learning.csv",
    log:
        f"{LOGS}/trace_learning.log",
    benchmark:
        f"{BENCHMARKS}/trace_learning.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    params:
        settings={"names": MODELS},
    script:
        "../scripts/trace_learning.py"


rule count_wordpieces:
    """Collect how many wordpieces a ready model reads with each heuristic at each k."""
    input:
        parts=[Path(file).with_suffix(".csv") for file in predictions_of(PLAIN_EVALUATIONS)],
    output:
        table=f"{RESULTS}/wordpieces.csv",
    log:
        f"{LOGS}/count_wordpieces.log",
    benchmark:
        f"{BENCHMARKS}/count_wordpieces.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90),
    params:
        settings={"heuristics": [e.heuristic for e in PLAIN_EVALUATIONS]},
    script:
        "../scripts/count_wordpieces.py"


rule list_errors:
    """List the tagging errors of each heuristic and oracle."""
    input:
        lists=files_of(rules.score.output.errors, GRID_EVALUATIONS),
        documents=rules.split.output.documents,
    output:
        errors=f"{RESULTS}/errors.csv",
    log:
        f"{LOGS}/list_errors.log",
    benchmark:
        f"{BENCHMARKS}/list_errors.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=get_summary_memory,
    params:
        settings={"ks": grid.tested_ks(study), "evaluations": [asdict(e) for e in GRID_EVALUATIONS]},
    script:
        "../scripts/list_errors.py"


rule measure_lengths:
    """Count the sentences of each document."""
    input:
        documents=rules.split.output.documents,
    output:
        lengths=f"{RESULTS}/lengths.csv",
    log:
        f"{LOGS}/measure_lengths.log",
    benchmark:
        f"{BENCHMARKS}/measure_lengths.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(220, 400),
    script:
        "../scripts/measure_lengths.py"


rule measure_distances:
    """Count how far each oracle's best context sentence lies from the sentence being tagged."""
    input:
        searches=files_of(
            rules.predict_with_oracle.output.searches, grid.distance_evaluations(study)
        ),
    output:
        distances=f"{RESULTS}/distances.csv",
    log:
        f"{LOGS}/measure_distances.log",
    benchmark:
        f"{BENCHMARKS}/measure_distances.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    params:
        settings={"heuristics": [e.heuristic for e in grid.distance_evaluations(study)]},
    script:
        "../scripts/measure_distances.py"


rule measure_positions:
    """Count the results by the sentence's position in the input."""
    input:
        encoder=rules.download_encoder.output.folder,
        documents=rules.split.output.documents,
        plain=predictions_of(replace(e, mode=PLAIN_MODE) for e in MOVED_EVALUATIONS),
        target_first=predictions_of(MOVED_EVALUATIONS),
    output:
        positions=f"{RESULTS}/positions.csv",
    log:
        f"{LOGS}/measure_positions.log",
    benchmark:
        f"{BENCHMARKS}/measure_positions.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000, 400),
    params:
        settings={
            "evaluations": [asdict(e) for e in MOVED_EVALUATIONS],
            "ks": grid.tested_ks(study).get(TARGET_FIRST.name),
            "max_wordpieces": study.max_wordpieces,
        },
    script:
        "../scripts/measure_positions.py"
