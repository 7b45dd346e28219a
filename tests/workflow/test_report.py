import re
import shutil
import subprocess

import pandas as pd
import pytest
from builders import document, sure_of
from made_up import grid_of, made_up, store
from selenium.webdriver.common.by import By

from context_ner.report.examples import MOST_WORDS, allowance_for, find_examples
from context_ner.report.merging import merge
from context_ner.report.page import write_report
from context_ner.study.results import read_results


def test_the_report_opens_by_itself_in_a_browser(finished_study, browser, tmp_path):
    shutil.copy(finished_study.results / "report.html", tmp_path)
    browser.get((tmp_path / "report.html").as_uri())

    def texts(selector):
        return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]

    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    widths = browser.execute_script("return [...document.images].map(i => i.naturalWidth)")
    assert len(widths) == 12 - len(texts("#failure"))  # a failed model has no best method
    assert min(widths) > 1000
    # The study has no local heuristic, so two of the claims cannot be tested.
    tested = [verdict != "not tested" for verdict in texts("#claims .verdict")]
    assert tested == [True, False, False, True, True, True]
    metrics = pd.read_csv(finished_study.results / "metrics.csv")
    baseline = metrics.query("heuristic == 'none' and decoding == 'plain'")["f1"].item()
    assert texts("#scores td")[0] == f"{baseline:.2f}"
    assert texts("#examples .example mark")
    assert "my {books}; $HOME <i>" in texts("#design td")
    assert {"bm25_restricted", "Oracle", "pooled"} <= set(texts("#terms dt"))
    assert not texts("i")
    for link in browser.find_elements(By.CSS_SELECTOR, "nav a"):
        assert texts(link.get_dom_attribute("href"))
    browser.set_window_size(500, 800)
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_report_with_published_curves_and_each_kind_of_verdict(browser, tmp_path):
    oracles = {"bm25": [3, 5, 6], "bm25_restricted": [3.1, 4.3, 5]}
    counts = made_up(grid_of({"before": [2] * 3, "bm25": [2] * 3}, oracles), noise=0.5)
    merge([store(tmp_path / "a", counts, corpus="dekker")], tmp_path / "b")
    browser.get((tmp_path / "b/report.html").as_uri())

    def found(selector):
        return browser.find_elements(By.CSS_SELECTOR, selector)

    looks = {v.text: v.value_of_css_property("background-color") for v in found("#claims .verdict")}
    assert set(looks) == {"supported", "contradicted", "undecided", "not tested"}
    assert len(set(looks.values())) == 4
    assert found("#claims thead th")[-1].text == "Published"
    assert found("#answers li")[0].text.startswith("Context helps.")
    tops = [found(selector)[0].location["y"] for selector in ("#answers", "img", "table")]
    assert tops == sorted(tops)
    assert not found("#examples, #improvements")
    browser.set_window_size(400, 800)
    browser.execute_script("document.querySelector('#claims .scroll').scrollLeft = 999")
    assert (
        found("#claims tbody td")[0].location["x"] < 0 <= found("#claims tbody th")[0].location["x"]
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_table_compiles_and_fits_a_column_of_an_acl_paper(tmp_path):
    curves = dict.fromkeys(
        ["bm25_restricted", "my_package.retrievers:averyveryverylongname"], [-12] * 8
    )
    store(tmp_path, made_up(grid_of(curves, curves, ks=range(25, 33)), books=5, noise=9))
    write_report(read_results(tmp_path), [], {}, *(tmp_path / n for n in ("a", "b", "table.tex")))
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[11pt]{article}\usepackage{times}\setlength{\textwidth}{7.7cm}"
        r"\begin{document}\begin{table}\centering\input{table}\end{table}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout


def test_the_main_table_has_the_scores_as_csv_and_latex(finished_study):
    cell = ["heuristic", "oracle", "k", "decoding"]
    table = pd.read_csv(finished_study.results / "table.csv", index_col=cell).sort_index()
    metrics = pd.read_csv(finished_study.results / "metrics.csv", index_col=cell).sort_index()
    scores = ["precision", "recall", "f1"]
    pd.testing.assert_frame_equal(table[scores], metrics[scores], atol=1e-3)
    latex = (finished_study.results / "table.tex").read_text()
    one, two = (table.loc[("bm25_restricted", True, k, "pooled"), "f1"] for k in (1, 2))
    assert re.search(rf"restricted & {one:.1f} & {two:.1f} &", latex.partition("pooled")[2])


def test_examples_show_what_was_retrieved_and_from_how_far():
    book = document("to Vell/B-LOC", "rain", "Orla/B-PER sang", "Tam/B-PER")
    alone = ["O B-PER", "O", "B-PER O", "O"]
    with_context = ["O B-LOC", "O", "O O", "B-LOC"]
    predictions = [
        sure_of(tags.split(), number=n, k=k, context=((n + 2) % 4,) * k)
        for k, tagged in enumerate([alone, with_context])
        for n, tags in enumerate(tagged)
    ]
    found = find_examples(predictions, 1, [book], {"book": 99})
    [fixed], [broken] = found["fixed"].shown, found["broke"].shown
    assert (fixed.with_context, fixed.retrieved) == (
        [("to", "", True), ("Vell", "LOC", True)],
        [(2, "Orla sang")],
    )
    assert (broken.with_context[0], broken.retrieved) == (("Orla", "", False), [(-2, "to Vell")])
    assert fixed.alone[1] == ("Vell", "PER", False)


def test_a_short_document_shows_both_kinds_and_the_nearest_sentence_on_each_side():
    book = document(*(f"w{n} Orla/B-PER" for n in range(40)))
    predictions = [
        sure_of(
            ["O", "B-PER" if bool(k) == (n != 30) else "O"],
            number=n,
            k=k,
            context=(n - 2, n - 1, n + 1, n + 2)[:k],
        )
        for k in (0, 4)
        for n in range(2, 38)
    ]
    found = find_examples(predictions, 4, [book], allowance_for([book]))
    assert len(found["fixed"].shown) == 1
    assert found["broke"].shown[0].retrieved == [(-1, "w29 Orla"), (1, "w31 Orla")]


@pytest.mark.parametrize("sentences", [40, 4000])
def test_examples_quote_little_however_much_was_retrieved(sentences):
    texts = (
        " ".join(f"w{n}x{m}" + "/B-PER" * (m == 30) for m in range(50)) for n in range(sentences)
    )
    book = document(*texts)
    predictions = [
        sure_of(s.tags if bool(k) == n % 2 else ["O"] * 50, number=n, k=k, context=(*range(k),))
        for k in (0, 32)
        for n, s in enumerate(book.sentences)
    ]
    allowance = allowance_for([book])
    found = [find_examples(predictions, 32, [book], allowance) for _ in ("heuristic", "oracle")]
    assert 0 < len(set(re.findall(r"w\d+x\d+", repr(found)))) <= min(MOST_WORDS, 7.5 * sentences)
    example = found[0]["fixed"].shown[0]
    assert ((f"w{example.sentence}x30", "PER", True) in example.with_context, example.unquoted) == (
        True,
        30,
    )


def test_a_model_that_did_not_learn_is_the_first_thing_said(browser, tmp_path):
    counts = made_up(grid_of({"before": [2] * 3, "bm25": [2] * 3}, {}), noise=0.5)
    counts.loc[counts["fold"] == 1, "correct"] /= 100
    merge([store(tmp_path / "a", counts)], tmp_path / "b")
    browser.get((tmp_path / "b/report.html").as_uri())
    assert browser.find_element(By.TAG_NAME, "p").text.startswith(
        "The model did not learn. F1 is 0."
    )
    verdicts = {v.text for v in browser.find_elements(By.CSS_SELECTOR, ".verdict, #answers li")}
    assert verdicts == {"no verdict", "not tested"}
