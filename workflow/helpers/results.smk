# Inputs and settings of the rules that score, draw and report.
from context_ner.bundle import REFERENCE
from context_ner.report.figures.captions import caption_for


def score_settings(wildcards):
    return {
        "heuristic": wildcards.heuristic,
        "mode": wildcards.mode,
        "held_out": grid.held_out_folds(study, int(wildcards.fold)),
        "decodings": study.all_decodings,
        "fold": int(wildcards.fold),
        "run": int(wildcards.run),
    }


def files_of(pattern, evaluations):
    return [pattern.format(**{**asdict(e), "ks": join_ks(e.ks)}) for e in evaluations]


def figure_files():
    names = grid.figure_names(study)
    names += ["review"] if study.corpus in REFERENCES else []
    return expand(f"{RESULTS}/figures/{{name}}.{{suffix}}", name=names, suffix=["png", "pdf"])


def report_files():
    return [*rules.write_report.output, *rules.list_errors.output] if study.trains else []


def counts_for_curves(wildcards):
    curves = grid.CURVES[int(wildcards.number)]
    return files_of(
        rules.score.output.counts, [e for e in GRID if curves.shows(e.heuristic, e.mode)]
    )


def curve_settings(wildcards):
    curves = grid.CURVES[int(wildcards.number)]
    ks = {
        mode: {name: ks for name, ks in by_name.items() if curves.shows(name, mode)}
        for mode, by_name in grid.tested_ks(study).items()
    }
    return {"number": int(wildcards.number), "ks": ks, **caption(study.encoder)}


def caption(model):
    return {"caption": asdict(caption_for(study, model))}


def reference_tables(wildcards):
    folder = REFERENCE / wildcards.name
    tables = [file for file in folder.rglob("*.csv") if file.name != "table.csv"]
    return sorted([*tables, folder / "provenance" / "config.yaml"])


def reference_figures(name):
    from context_ner.report.results import read_settings

    has = [file.stem for file in (REFERENCE / name).glob("*.csv")]
    return grid.figure_names(read_settings(REFERENCE / name), has)


def reference_arguments(wildcards):
    return {"folder": str(REFERENCE / wildcards.name)}


def first_use(wildcards):
    """Newer than any file of a fresh clone, so that the shipped figure is drawn anew."""
    stamp = Path(".snakemake", "first-use")
    if not stamp.exists():
        stamp.touch()
    return stamp
