"""Each control of a tagged book's page, in a real browser."""

import pytest
from builders import tagged_book
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from context_ner.tagging import write_outputs

FILLER = "It rained all day, and then it rained again.\n\n" * 150
EXTRAS = "".join(f"{{Extra{number}}} came.\n\n" for number in range(45))
STORY = (
    f"Chapter 1\n\n{{Orla}} met {{Tam}} in {{Vell|LOC}}.\n\n{FILLER}Then {{Orla}} left.\n\n"
    f"Chapter 2\n\n{{Tam}} ran.\n\n{FILLER}{EXTRAS}At last {{Orla}} slept.\n\n{FILLER}"
)


class Page:
    def __init__(self, browser, book, folder):
        write_outputs(book, folder)
        self.browser = browser
        browser.set_window_size(1200, 800)
        browser.get((folder / f"{book.title}.html").as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def shown(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.checkVisibility()).map((each) => each.textContent.trim())"""
        return self.browser.execute_script(script, selector)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def is_in_view(self, selector):
        script = """const [selector, done] = arguments;
            setTimeout(() => {
                const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
                done(top >= 0 && bottom > 0 && bottom <= innerHeight);
            }, 300)"""
        return self.browser.execute_async_script(script, selector)


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tagged_book(STORY), tmp_path)
    assert browser.get_log("browser") == []


def test_from_the_cast_to_a_characters_mentions_and_through_the_text(page):
    assert page.shown(".view h2") == ["Cast", "Who appears with whom"]
    assert len(page.shown("#row0 rect")) == 2
    page.find("#row0 a").click()
    assert page.shown("#mentions :is(h2, h3, li)") == [
        *("Orla", "Chapter 1", "Orla met Tam in Vell.", "Then Orla left."),
        *("Chapter 2", "At last Orla slept."),
    ]
    page.find("#mentions li a").click()
    assert page.shown("output") == ["1 of 3"]
    for button, place in ("#previous", "3 of 3"), ("#previous", "2 of 3"), ("#next", "3 of 3"):
        page.find(button).click()
        assert (page.shown("output"), page.is_in_view(".current")) == ([place], True)
    page.find("nav a[href='#cast']").click()
    page.browser.back()
    assert page.is_in_view(".current")
    page.find("#followed").click()
    assert page.shown(".view h2") == ["Orla"]

    page.find("nav a[href='#chapters']").click()
    assert page.shown("#chapters li:first-child a") == ["Chapter 1", "Orla", "Tam"]
    page.find("#chapters li:last-child > a").click()
    assert page.is_in_view(f"#from{tagged_book(STORY).chapters[1].start}")
    page.find("#text h2 + p mark[data-chapter='2']").click()
    assert page.shown("#followed, output") == ["Tam", "2 of 2"]
    page.find("#stop").click()
    assert page.shown("output, .current") == []


def test_finding_showing_all_the_network_and_hiding_a_type(page):
    assert len(page.shown("#cast tbody tr")) == 40
    page.find("#find").send_keys("extra44")
    assert page.shown("#cast td a") == ["Extra44"]
    page.find("#find").send_keys(Keys.BACKSPACE * 7)
    page.find("#all").click()
    assert len(page.shown("#cast tbody tr")) == 47
    ActionChains(page.browser).move_to_element(
        page.find("#network [data-character='1'] circle")
    ).perform()
    assert page.shown("#network .lit") == ["Orla and Tam: 1"]
    page.find("#network [data-character='1'] circle").click()
    assert page.shown(".view h2") == ["Tam"]

    page.find("nav a[href='#names']").click()
    page.find("#types summary").click()
    assert "places" in page.shown("#types label")[1]
    page.find("input[value=LOC]").click()
    assert "Vell" not in page.shown("#names a")
    page.find("#names a").click()
    assert page.shown("fieldset") == []
    place, person = (page.find(f"mark[data-type={kind}]") for kind in ("LOC", "PER"))
    clear = "rgba(0, 0, 0, 0)"
    assert place.value_of_css_property("background-color") == clear
    assert person.value_of_css_property("background-color") != clear


def test_by_keyboard_and_in_dark_mode(page):
    page.press(Keys.TAB * 7, Keys.ENTER)  # past the views, the types and the search box
    page.press(Keys.TAB, Keys.ENTER, "n", "n", "p")
    assert (page.shown("#followed, output"), page.is_in_view(".current")) == (
        ["Orla", "2 of 3"],
        True,
    )
    page.press(Keys.ESCAPE)
    assert page.shown("output") == []
    light = page.find("body").value_of_css_property("background-color")
    dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
    assert page.find("body").value_of_css_property("background-color") != light


def test_users_text_stays_text(browser, tmp_path):
    names = ["</script><i>Orla", '"><img src=x>']
    text = f'Chapter 1: <i>Rain\n\n{{{names[0]}}} &amp; {{{names[1]}}} in {{Vell|"><i>}}'
    page = Page(browser, tagged_book(text, title="<i>"), tmp_path)
    assert page.shown("h1, #cast td a") == ["<i>", *names]
    assert sorted(page.shown("#network text")) == sorted(names)
    page.find("#row0 a").click()
    assert page.shown("#mentions :is(h3, li)") == [
        "Chapter 1: <i>Rain",
        " &amp; ".join(names) + " in Vell",
    ]
    page.find("#mentions li a").click()
    assert page.shown("#followed") == names[:1]
    assert len(browser.find_elements(By.CSS_SELECTOR, "i, img, script")) == 1
