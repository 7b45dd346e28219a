"""Exports a trained model to model/, together with the method that was chosen for it.

A method consists of a heuristic that picks context sentences, the number k of those sentences, and
a decoding.
"""

from pathlib import Path

from context_ner.evaluation.choice import choose_for_trained
from context_ner.files.tables import read_table
from context_ner.recognizer.export import export_model
from context_ner.recognizer.studies import method_of, options_of
from context_ner.report.wording import full_name
from context_ner.runner.job import run_job
from context_ner.study import grid
from context_ner.study.config import Study


def main(
    trained: list[Path],
    names: list[str],
    study: Study,
    skim: bool,
    model: Path,
    dev_metrics: Path | None = None,
) -> None:
    """Choose a method, and export the trained model that belongs to that method.

    `trained` holds the folders of the models that can be exported, and `names` holds their names in
    the same order. Only a method that uses one of those models can be chosen.
    """
    scores = read_table(dev_metrics) if dev_metrics else None
    if scores is not None:
        scores = scores[[grid.model_for(study, name) in names for name in scores["heuristic"]]]
    choice, run = choose_for_trained(study, scores), study.runs_to_make[0]
    folder = trained[names.index(grid.model_for(study, choice.cell.heuristic))]
    if study.test_corpus:
        origin = f"This is the model of run {run} that was scored on {study.test_corpus}."
    else:
        origin = (
            f"This model was trained on all of {study.corpus}, so it has no test score of its own. "
            "The study's scores are those of models that were each trained without one fold."
        )
    card = f"{origin} Its method is {full_name(choice.cell)}. {choice.reason}"
    method = method_of(study, study.results, choice.cell, run, skim)
    export_model(folder, method, options_of(study, study.results), card, model)
    print(f"{model}: {card}")


if __name__ == "__main__":
    run_job(main)
