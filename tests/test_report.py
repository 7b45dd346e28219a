import shutil

import pandas as pd
from builders import document, sure_of
from selenium.webdriver.common.by import By

from context_ner.report.examples import find_examples


def test_the_report_opens_by_itself_in_a_browser(finished_study, browser, tmp_path):
    shutil.copy(finished_study.results / "report.html", tmp_path)
    browser.get((tmp_path / "report.html").as_uri())

    def texts(selector):
        return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]

    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    widths = browser.execute_script("return [...document.images].map(i => i.naturalWidth)")
    assert len(widths) == 10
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


def test_the_main_table_has_the_scores_as_csv_and_latex(finished_study):
    cell = ["heuristic", "oracle", "k", "decoding"]
    table = pd.read_csv(finished_study.results / "table.csv", index_col=cell).sort_index()
    metrics = pd.read_csv(finished_study.results / "metrics.csv", index_col=cell).sort_index()
    scores = ["precision", "recall", "f1"]
    pd.testing.assert_frame_equal(table[scores], metrics[scores], atol=1e-3)
    latex = (finished_study.results / "table.tex").read_text()
    f1 = table.loc[("bm25_restricted", True, 1, "pooled"), "f1"]
    assert r"oracle bm25\_restricted &  & \begin{tabular}[t]{@{}c@{}}" + rf"{f1:.1f}\\" in latex


def test_examples_show_what_was_retrieved_and_from_how_far():
    book = document("to Vell/B-LOC", "rain", "Orla/B-PER sang", "Tam/B-PER")
    alone = ["O B-PER", "O", "B-PER O", "O"]
    with_context = ["O B-LOC", "O", "O O", "B-LOC"]
    predictions = [
        sure_of(tags.split(), number=n, k=k, context=((n + 2) % 4,) * k)
        for k, tagged in enumerate([alone, with_context])
        for n, tags in enumerate(tagged)
    ]
    found = find_examples(predictions, 1, [book])
    [mended], [broken] = found["mended"].shown, found["broke"].shown
    assert (mended.with_context, mended.retrieved) == (
        [("to", ""), ("Vell", "LOC")],
        [(2, "Orla sang")],
    )
    assert (broken.alone, broken.retrieved) == ([("Orla", "PER"), ("sang", "")], [(-2, "to Vell")])
