"""The control, the decoding and the figure of docs/extending.md, added to a copy of the project."""

import ast
import re

import pandas as pd

from context_ner.bundle import PACKAGE, ROOT
from context_ner.experiments import CONTROLS
from context_ner.prediction.decoding import DECODINGS, PLAIN_DECODING
from context_ner.report.figures.catalogue import FIGURES

SOURCE = "project/src/context_ner"


def example(first_line):
    page = (ROOT / "docs/extending.md").read_text()
    [code] = re.findall(rf"```python\n# {re.escape(first_line)}\n(.*?)```", page, re.DOTALL)
    return code


def test_the_documented_additions_reach_the_tables_the_figures_and_the_report(baseline):
    source = baseline.folder / SOURCE
    (source / "experiments/reversed_order.py").write_text(
        example("src/context_ner/experiments/reversed_order.py")
    )
    entry = "from context_ner.experiments.reversed_order import REVERSED_ORDER\nCONTROLS = ["
    baseline.edit(f"{SOURCE}/experiments/__init__.py", "CONTROLS = [", f"{entry}REVERSED_ORDER, ")
    decoding = example("src/context_ner/prediction/decoding.py, above DECODINGS")
    baseline.edit(
        f"{SOURCE}/prediction/decoding.py", "DECODINGS = {", f"{decoding}\nDECODINGS = {{"
    )
    baseline.edit(f"{SOURCE}/prediction/decoding.py", "MERGED)}", "MERGED, CAUTIOUS)}")
    (source / "report/figures/types.py").write_text(
        example("src/context_ner/report/figures/types.py")
    )
    figure = example("src/context_ner/report/figures/catalogue.py, above the list")
    baseline.edit(
        f"{SOURCE}/report/figures/catalogue.py", "_SPECS = [", f"{figure}_SPECS = [TYPES,"
    )
    baseline.configure(
        heuristics=["before"],
        k=[1, 2],
        decodings=["cautious"],
        controls={"reversed_order": ["before"]},
        training={"shared_on": ["none"], "k": [1, 2]},
    )
    baseline.run("results/tiny/report.html")

    counts = pd.read_csv(baseline.results / "counts.csv").query("heuristic == 'before'")
    found = counts.groupby(["decoding", "mode", "k"])["predicted"].sum()
    assert found["cautious", "plain", 1] < found["plain", "plain", 1]
    assert found["plain", "reversed_order", 1] == found["plain", "plain", 1]
    folder = baseline.results / "predictions/before/fold0/run0"
    usual, controlled = (folder / f"{mode}_k1-2.json" for mode in ("plain", "reversed_order"))
    assert usual.read_bytes() != controlled.read_bytes()
    page = (baseline.results / "report.html").read_text()
    assert "before scores lower with reversed context" in page
    for shown in ("figure_controls", "figure_types", "term-cautious", "term-reversed_order"):
        assert f'id="{shown}"' in page

    helper = source / "experiments/helper.py"
    baseline.edit(f"{SOURCE}/experiments/reversed_order.py", "earlier[::-1]", "earlier[::STEP]")
    imports = "from context_ner.experiments.helper import STEP\nfrom random"
    baseline.edit(f"{SOURCE}/experiments/reversed_order.py", "from random", imports)
    for step in (1, -1):
        helper.write_text(f"STEP = {step}\n")
        assert baseline.computed("metrics") == {"predict"}
        assert (usual.read_bytes() == controlled.read_bytes()) == (step == 1)


def test_the_name_of_a_control_a_decoding_or_a_figure_is_spelt_out_only_where_it_is_defined():
    names = {*(control.name for control in CONTROLS), *DECODINGS, *FIGURES}
    names -= {PLAIN_DECODING.name, "review"}  # a mode and a command have these names too
    files = [*PACKAGE.rglob("*.py"), *(ROOT / "workflow/scripts").glob("*.py")]
    found = [
        node.value
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in names
    ]
    assert len(found) == len(set(found)) > len(CONTROLS)
    others = [*(ROOT / "workflow").rglob("*.smk"), *PACKAGE.rglob("report/*.j2")]
    quoted = {word for file in others for word in re.findall(r'"(\w+)"', file.read_text())}
    assert not quoted & names


def test_a_stages_rules_use_no_lambda_and_no_name_from_another_stage():
    stages = {file: file.read_text() for file in (ROOT / "workflow/rules").glob("*.smk")}
    common = stages.pop(ROOT / "workflow/rules/common.smk")

    def defined(text):
        imports = re.findall(r"(?m)^(?:from \S+ )?import (.+)", text)
        assigned = re.findall(r"(?m)^ *(\w+) = ", text)
        return {*assigned, *(name for line in imports for name in line.split(", "))}

    for file, text in stages.items():
        assert "lambda" not in text, file
        foreign = set().union(*map(defined, stages.values())) - defined(text) - defined(common)
        code = re.sub(r'(?s)""".*?"""|#[^\n]*|(?<!f)"[^"\n]*"', "", text)
        assert not foreign & set(re.findall(r"(?<![\w./])\w+\b(?![=/:])", code)), file
