# Tags each fold's test documents, with each heuristic, oracle and control.
from context_ner.experiments import EXPERIMENTS, MODES
from context_ner.experiments.oracle import HELPFUL, ORACLE
from context_ner.experiments.reach import REACH

MODES_WITHOUT_A_SEARCH = [mode for mode in MODES if mode not in (ORACLE.name, HELPFUL.name)]
MODES_WITH_BORROWED_PICKS = [name for name in MODES if EXPERIMENTS[name].uses_next_runs_picks]
# For a ready model, each job also counts the wordpieces that it reads.
WORDPIECES = {"wordpieces": PREDICTIONS.replace(".json", ".csv")} if study.model else {}


rule predict:
    """Test one model with one heuristic: as it is, as an oracle or under a control."""
    input:
        model=get_tested_model,
        types=rules.match_types.output.types if study.model else [],
        documents=rules.split.output.documents,
        folds=rules.make_folds.output.folds,
        rankings=get_test_rankings,
        earlier=get_earlier_predictions,
        earlier_searches=get_earlier_searches,
    output:
        **WORDPIECES,
        predictions=PREDICTIONS,
    log:
        f"{LOGS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/predict/{EVALUATION}/{{mode}}_k{{ks}}.tsv"
    wildcard_constraints:
        mode="|".join([*MODES_WITHOUT_A_SEARCH, rf"{REACH}\d+"]),
    priority: 1
    conda:
        ENVIRONMENT
    threads: get_prediction_threads
    resources:
        gpu=1,
        mem_mb=model_memory(get_prediction_work),
        runtime=model_minutes(get_prediction_work),
    params:
        settings=get_prediction_settings,
        checkpoint=f"{RESULTS}/checkpoints/{EVALUATION}_{{mode}}_k{{ks}}.pt",
        workload=get_prediction_work,
    script:
        "../scripts/predict.py"


# The oracle's rule differs only in its outputs. It also writes its search through the candidates,
# and its predictions with only the picks that help.
use rule predict as predict_with_oracle with:
    output:
        predictions=f"{RESULTS}/predictions/{EVALUATION}/{ORACLE.name}_k{{ks}}.json",
        helpful=f"{RESULTS}/predictions/{EVALUATION}/{HELPFUL.name}_k{{ks}}.json",
        searches=f"{RESULTS}/predictions/{EVALUATION}/searches_k{{ks}}.json",
    log:
        f"{LOGS}/predict/{EVALUATION}/{ORACLE.name}_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/predict/{EVALUATION}/{ORACLE.name}_k{{ks}}.tsv"
    params:
        settings=get_prediction_settings,
        checkpoint=f"{RESULTS}/checkpoints/{EVALUATION}_{ORACLE.name}_k{{ks}}.pt",
        workload=get_prediction_work,


rule pass_on_picks:
    """Turn the picks of the next run's oracle into rankings for this run."""
    input:
        searches=get_next_runs_searches,
    output:
        rankings=f"{RESULTS}/rankings/{EVALUATION}/{{mode}}_k{{ks}}.json",
    log:
        f"{LOGS}/pass_on_picks/{EVALUATION}/{{mode}}_k{{ks}}.log",
    benchmark:
        f"{BENCHMARKS}/pass_on_picks/{EVALUATION}/{{mode}}_k{{ks}}.tsv"
    wildcard_constraints:
        mode="|".join(MODES_WITH_BORROWED_PICKS),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(90, 50),
    script:
        "../scripts/pass_on_picks.py"
