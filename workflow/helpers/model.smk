# Inputs and settings of the rules that train and predict.
from context_ner.seeds import derive_seed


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
    name = "run{run}".format(**wildcards)
    if ks := wildcards.get("ks"):
        name += f"_{wildcards.heuristic}_{wildcards.get('mode', 'oracle')}_k{ks}"
    folder = f"{RESULTS}/checkpoints/{model_of(wildcards)}/fold{wildcards.fold}"
    return {"checkpoint": f"{folder}/{name}.pt"}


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


def join_ks(ks):
    return "-".join(map(str, ks))


def split_ks(text):
    return tuple(map(int, text.split("-")))
