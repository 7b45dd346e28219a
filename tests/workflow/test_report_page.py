"""A study's report as a reader meets it, in a real browser."""

import re

import pytest
from builders import set_width
from made_up import grid_of, made_up, store
from selenium.webdriver.common.by import By

from context_ner.bundle import REFERENCE
from context_ner.experiments.cells import BASELINE_CELL
from context_ner.report.merging import merge
from context_ner.study.results import find_results


class Report:
    def __init__(self, browser, folder):
        self.browser, self.run = browser, browser.execute_script
        set_width(browser, 1100)
        browser.get((folder / "report.html").as_uri())

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.find(selector)]

    def top(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().top", self.find(selector)[0])


@pytest.fixture
def paper(browser):
    return Report(browser, REFERENCE / "paper")


def test_the_opening_and_the_tables_have_one_verdict_and_one_winner(browser, tmp_path):
    # `after` has the highest mean, but not the highest point. The decoding's gain is nearly sure.
    gains = grid_of({"bm25": [1] * 3}, {"after": [3, 4.5, 4.5], "bm25": [6, 2, 2]})
    gains |= {BASELINE_CELL._replace(decoding=name): 0.1 for name in ("valid_path", "pooled")}
    gains[BASELINE_CELL._replace(decoding="joined")] = 0.55
    merge([store(tmp_path / "a", made_up(gains))], tmp_path / "b")
    report = Report(browser, tmp_path / "b")
    report.find("#further summary")[0].click()
    assert report.texts("#improvements tbody")[0].startswith("Decoding helps undecided")
    [oracle] = [text for text in report.texts("#further li") if "highest oracle" in text]
    score = re.search(r"is bm25 at k = 1\. .* scores ([\d.]+),", oracle)[1]
    assert report.texts("#scores b")[-1] == score
    assert f"bm25 at k = 1, with {score}" in report.find("#figure_2 img")[0].get_attribute("alt")


def test_the_best_method_comes_first_with_its_parts_and_only_what_was_tested(browser):
    report = Report(browser, REFERENCE / "best")
    assert report.texts("#answers b")[0] == (
        "With the recommended method, the test F1 is 95.30 (95% interval 93.94 to 96.66), "
        "as a mean over 5 folds."
    )
    assert "+ context: passage, k = 32: 95.30" in report.find("img")[0].get_attribute("alt")
    assert not re.search("tests the claims|[Oo]racle", " ".join(report.texts("p, dt, h2, h3, li")))


def test_the_question_comes_first_terms_link_to_their_meanings_and_settings_are_words(paper):
    assert paper.texts("p")[0].startswith("Does a model find the names in a sentence better")
    assert not re.search(r"\bk\b|oracle|heuristic", paper.texts("#answers")[0])
    paper.find("#further summary")[0].click()
    links = {link.get_dom_attribute("href") for link in paper.find("#further a")}
    assert {"#term-samenoun", "#term-oracle", "#term-k", "#term-F1"} <= links
    assert all(paper.find(link) for link in links)
    paper.find("#further a[href='#term-oracle']")[0].click()
    assert 0 <= paper.top("#term-oracle") < 700
    assert "Length by which batches are sorted input sentence" in paper.texts("#design tr")
    assert not re.search(r"[\[\]]|oracle_k|true|false", paper.texts("#design table")[0])


def test_a_report_says_whether_its_intervals_allow_for_the_seed(paper, tmp_path):
    assert "2 training seeds" in paper.texts("#answers li")[-1]
    assert "include the spread between the runs" in paper.texts("body")[0]
    merge([store(tmp_path / "a", made_up(grid_of({"bm25": [1] * 3}, {})))], tmp_path / "b")
    one_run = Report(paper.browser, tmp_path / "b")
    assert (
        "about these trained models, and not about the methods" in one_run.texts("#answers li")[-1]
    )


def test_the_figure_of_positions_stands_beside_its_claim(paper):
    [figure] = paper.find("section:has(.findings) > #figure_positions")
    assert "position" in figure.find_element(By.XPATH, "preceding-sibling::div").text


def test_a_study_of_other_text_names_no_paper_and_no_file_that_it_lacks(browser):
    report = Report(browser, REFERENCE / "moby_dick")
    assert not re.search(r"paper|errors\.csv|\bbooks\b", report.texts("body")[0])
    assert "context" in report.texts("#answers b")[0].lower()
    study = report.texts("#command")[0].split()[-1].split(",")[0]
    assert find_results(study).samefile(REFERENCE / "moby_dick")


def test_a_ready_model_that_fails_gets_its_commonest_error_and_no_best_method(browser, tmp_path):
    merge([REFERENCE / "filings"], tmp_path / "filings")
    report = Report(browser, tmp_path / "filings")
    assert re.search("commonest error.*is to tag words that are no", report.texts("#failure")[0])
    assert not report.find("#answers, #command, #figure_parts, #scores b")


def test_the_hardest_book_is_first_under_a_header_that_stays(paper):
    scores = [float(text) for text in paper.texts("#by-book td:nth-of-type(2)")]
    assert (len(scores), scores) == (40, sorted(scores))
    paper.run(
        "const box = arguments[0]; box.scrollIntoView(); box.scrollTop = 9999",
        *paper.find("#by-book .scroll"),
    )
    assert paper.top("#by-book tbody th") < 0 <= paper.top("#by-book thead th") + 1


def test_right_and_wrong_tags_differ_and_not_by_colour_alone(browser, finished_study):
    report = Report(browser, finished_study.results)
    right, wrong = (report.find(f".example mark.{kind}")[0] for kind in ("right", "wrong"))
    assert (right.text[-1], wrong.text[-1]) == ("✓", "✗")
    assert len({each.value_of_css_property("background-color") for each in (right, wrong)}) == 2


def test_it_reads_well_in_dark_mode_and_on_a_phone(paper):
    dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    paper.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
    set_width(paper.browser, 390)
    [body], [image] = paper.find("body"), paper.find("#figure_1 img")
    assert body.value_of_css_property("background-color") == "rgba(23, 23, 23, 1)"
    assert "invert" in image.value_of_css_property("filter")
    assert "Each bar is a 95% interval" in paper.texts("#figure_1 figcaption")[0]
    assert image.rect["width"] < 390
    paper.find("#figure_1 input")[0].click()
    assert image.rect["width"] > 800
    assert paper.run("return document.documentElement.scrollWidth") <= 390
    hint = "return getComputedStyle(arguments[0], '::before').content"
    assert "Scroll sideways" in paper.run(hint, paper.find("#claims .scroll")[0])
