# The functions that work out the params of a rule. A job reruns when its param `settings` changes,
# so `settings` must hold only what the job depends on.
from dataclasses import asdict
from pathlib import Path

from pydantic_core import to_jsonable_python

from context_ner.bundle import PACKAGE, REFERENCE
from context_ner.corpus.sources import REFERENCES, corpus_checksums
from context_ner.experiments.reach import reach_of
from context_ner.files.storage import checksum
from context_ner.model.sources import source_identity
from context_ner.report.figures.catalogue import FIGURES
from context_ner.study import grid, settings
from context_ner.study.results import read_settings


def untracked(value):
    """Wrap a param whose changes should rerun no job."""

    def get_value(wildcards, input):  # Snakemake does not track a function of `input`
        return value

    return get_value


def corpus_source(part):
    files = study.model_dump(include={"test_corpus", "dev_corpus", "join_chapters"})
    if part == "reference":
        return {"corpus": REFERENCES.get(study.corpus), "part": "texts", **files}
    return {"corpus": study.corpus, "part": "texts" if part == "corpus" else part, **files}


def get_corpus_source(wildcards, input):
    """Return where the corpus is, as an untracked param, so that moving it reruns no job.

    The corpus's contents are tracked by `get_corpus_settings`.
    """
    return corpus_source(wildcards.part)


def get_corpus_settings(wildcards):
    contents = corpus_checksums(**corpus_source(wildcards.part))
    return {"contents": contents, "reading": study.reading.model_dump()}


def get_model_settings(wildcards, source, keep_head):
    return {"contents": source_identity(source), "keep_head": keep_head}


def corrected_form():
    """Return how the corpus is normalised. PERSON becomes PER only if the corpus is corrected."""
    form = asdict(study.correction.form)
    return form if CORRECTS else {**form, "types": study.correction.types}


def get_retrieval_settings(wildcards):
    return settings.of_plugin(study, wildcards.heuristic)


def get_reach(wildcards):
    return reach_of(wildcards.within.removeprefix("_"))


def get_training_settings(wildcards):
    fold, run = int(wildcards.fold), int(wildcards.run)
    return settings.of_training(fitted.for_fold(fold), wildcards.model, fold, run)


def get_prediction_settings(wildcards):
    return settings.of_prediction(fitted.for_fold(wildcards.fold), evaluation_of(wildcards))


def get_scoring_settings(wildcards):
    return {
        "held_out": grid.held_out_folds(study, int(wildcards.fold)),
        "decodings": study.all_decodings,
        "is_ready_model": bool(study.model),
        "is_split_given": bool(study.test_corpus),
        "first_words": study.training.first_words,
    }


def get_figure_settings(wildcards):
    figure, style = FIGURES[wildcards.figure], study.figures.style
    chosen = {
        "arguments": to_jsonable_python(figure.arguments(study)),
        "style": checksum(Path(style).expanduser()) if style else None,
    }
    if figure.shows:
        chosen["ks"] = {
            mode: {name: ks for name, ks in by_name.items() if figure.shows(name, mode)}
            for mode, by_name in grid.tested_ks(study).items()
            if any(figure.shows(name, mode) for name in by_name)
        }
    return chosen


def get_shipped_figure_settings(wildcards):
    arguments = FIGURES[wildcards.figure].arguments(read_settings(REFERENCE / wildcards.name))
    return {"arguments": to_jsonable_python(arguments)}


def reported_settings():
    """Return the study's settings, without those that change no table or text."""
    return study.model_dump(exclude={"mirror", "figures"})


def template_checksums():
    return [checksum(file) for file in sorted(PACKAGE.glob("report/*.j2"))]
