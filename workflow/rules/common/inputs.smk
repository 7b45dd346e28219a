# The functions that name the input files of a rule.
from dataclasses import asdict, replace
from pathlib import Path

from context_ner.bundle import REFERENCE
from context_ner.correction.user_copies import COPIES, ORIGINALS
from context_ner.errors import refuse
from context_ner.experiments.cells import ORACLE_MODE
from context_ner.model.recipe import AUTO
from context_ner.report.figures.catalogue import FIGURES, figures_in_report, figures_of
from context_ner.retrieval.heuristics import heuristic_named
from context_ner.runner.snakemake_internals import check_hook_was_called
from context_ner.study import grid
from context_ner.study.results import read_settings, sources_of


def check_planning(wildcards):
    """Stop the run if Snakemake skipped our planning hook, and otherwise name no input file.

    Snakemake calls this input function for every DAG that has a study in it.
    """
    check_hook_was_called()
    return []


def evaluation_of(wildcards):
    """Return the evaluation that a job's wildcards name. The oracle's rule has no `mode`."""
    mode, ks = wildcards.get("mode", ORACLE_MODE), grid.split_ks(wildcards.ks)
    return grid.Evaluation(wildcards.heuristic, mode, int(wildcards.fold), int(wildcards.run), ks)


def files_of(pattern, evaluations):
    """Fill in a path pattern once for each evaluation."""
    return [pattern.format(**{**asdict(e), "ks": "-".join(map(str, e.ks))}) for e in evaluations]


def predictions_of(evaluations):
    return files_of(PREDICTIONS, map(grid.predicted_as, evaluations))


def rankings_of(heuristics, run, reach=None):
    end = f"_reach{reach}.json" if reach else ".json"
    return [f"{RESULTS}/rankings/{h}/run{grid.ranking_run(h, int(run))}{end}" for h in heuristics]


def get_opinions(wildcards):
    return rules.ask_model.output.opinions if study.correction.ner_model else []


def get_pos_tagger(wildcards):
    if checked.why_no_nouns:
        refuse(checked.why_no_nouns)
    return rules.download_tagger.output.folder


def get_documents_to_rank(wildcards):
    if heuristic_named(wildcards.heuristic).needs_pos:
        return rules.tag_parts_of_speech.output.tagged
    return rules.split.output.documents


def get_training_rankings(wildcards):
    heuristics = grid.training_ks(study, wildcards.model)
    return rankings_of(heuristics, wildcards.run, study.training.first_words)


def get_rankings_for_lookup(wildcards):
    """Return the rankings that a model is tested with, if the study does not keep its models.

    Such a model is trained again only if the store lacks one of its predictions. The training job
    needs the rankings to look those predictions up.
    """
    if study.keep_models:
        return []
    return rankings_of(grid.tested_with(study, wildcards.model), wildcards.run)


def get_final_training_rankings(wildcards):
    heuristics = grid.training_ks(study, grid.final_model(study))
    return rankings_of(heuristics, 0, study.training.first_words)


def get_tested_model(wildcards):
    if study.model:
        return rules.download_ready_model.output.folder
    e = evaluation_of(wildcards)
    name = grid.model_for(study, e.heuristic, e.experiment)
    return rules.train.output.model.format(model=name, fold=e.fold, run=e.run)


def get_test_rankings(wildcards):
    e = evaluation_of(wildcards)
    if e.experiment.uses_next_runs_picks:
        return files_of(rules.pass_on_picks.output.rankings, [e])[0]
    return rankings_of([e.heuristic], e.run, e.experiment.reach)[0]


def get_earlier_predictions(wildcards):
    return predictions_of(grid.reused_by(study, evaluation_of(wildcards)))


def get_earlier_searches(wildcards):
    searched = grid.searched_by(study, evaluation_of(wildcards))
    return files_of(rules.predict_with_oracle.output.searches, searched)


def get_next_runs_searches(wildcards):
    e = evaluation_of(wildcards)
    next_run = replace(e, run=(e.run + 1) % study.runs)
    return files_of(rules.predict_with_oracle.output.searches, [next_run])[0]


def get_scored_predictions(wildcards):
    return predictions_of([evaluation_of(wildcards)])[0]


def get_all_scores(wildcards):
    if not study.is_scored:
        refuse("This study has no scores, because `heuristics` and `oracles` are both empty.")
    return files_of(rules.score.output.scores, EVALUATIONS)


def get_figure_tables(wildcards):
    names = [figure.name for figure in figures_of(study)]
    if wildcards.figure not in names:
        refuse(
            f"This study has no {wildcards.figure}. "
            f"Its figures are: {', '.join(names) or 'none, since it tests no heuristic'}."
        )
    figure = FIGURES[wildcards.figure]
    if not figure.shows:
        return figure.tables_in(study.results)
    shown = [e for e in EVALUATIONS if figure.shows(e.heuristic, e.mode)]
    return files_of(rules.score.output.counts, shown)


def get_figure_sources(wildcards):
    options = FIGURES[wildcards.figure].options(study)
    return [value for value in options.values() if isinstance(value, Path)]


def get_report_files(wildcards):
    files = [*FIGURE_FILES, *rules.record_provenance.output]
    if study.is_scored:
        files += [*rules.write_report.output, *rules.list_errors.output]
        files += rules.score_by_type.output
    return files


def get_score_tables(wildcards):
    tables = list(rules.collect_metrics.output)
    if study.model:
        tables += rules.count_wordpieces.output
    if study.dev_corpus:
        tables += rules.collect_dev_metrics.output
    return tables


def get_models_to_export(wildcards):
    if study.model:
        refuse("This study has a ready `model`, and trains none.")
    if not study.test_corpus:
        return [rules.train_on_corpus.output.model]
    names, run = grid.exportable_models(study), study.runs_to_make[0]
    return [rules.train.output.model.format(model=name, fold=0, run=run) for name in names]


def get_further_results(wildcards):
    """Return the files that the target `all` makes besides the report.

    No extra model is trained for them, and the correction model runs only if the study asks for it.
    """
    is_unasked = study.correction.model == AUTO and study.is_scored and not CORRECTS
    files = list(rules.correct.output if is_unasked else rules.write_sheet.output)
    if study.test_corpus and study.trains and study.keep_models:
        files += rules.export_model.output
    return files


def get_shipped_tables(wildcards):
    return FIGURES[wildcards.figure].tables_in(REFERENCE / wildcards.name)


def get_shipped_sources(wildcards):
    check_hook_was_called()
    return sources_of(REFERENCE / wildcards.name)


def get_shipped_figures(wildcards):
    folder = REFERENCE / wildcards.name
    figures = figures_in_report(read_settings(folder), [file.stem for file in folder.glob("*.csv")])
    names = [figure.name for figure in figures]
    return expand(rules.draw_reference.output.png, name=wildcards.name, figure=names)


def refuse_undeclared_file(wildcards):
    originals = {copy: f"{ORIGINALS}/{original}" for original, copy in COPIES.items()}
    refuse(
        f"{RESULTS}/{wildcards.made}{wildcards.inside} is no rule's output, so it may be outdated. "
        f"Ask for {RESULTS}/{originals.get(wildcards.made, wildcards.made)} in its place."
    )
