"""Each control of a tagged book's page, in a real browser."""

from dataclasses import replace

import pytest
from builders import set_width, tagged_book
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from context_ner.tagging import TaggedBook, apply_aliases, write_outputs
from context_ner.tagging.index import write_index
from context_ner.tagging.reading.books import read_book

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

    def run(self, script, *arguments):
        """Once scrolling has settled."""
        self.browser.execute_async_script("setTimeout(arguments[0], 250)")
        return self.browser.execute_script(script, *arguments)

    def at_top(self):
        """The text that stands under the header."""
        script = """const y = document.querySelector("header").offsetHeight + 12;
            const shown = (e) => e.checkVisibility() && e.getBoundingClientRect().bottom > y;
            return [...document.querySelectorAll(".view :is(p, h2, li)")].find(shown).textContent"""
        return self.run(script)

    def focused(self):
        return self.browser.switch_to.active_element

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
    assert page.shown("#mentions h2, #listed :is(h3, li)") == [
        *("Orla", "Chapter 1", "Orla met Tam in Vell.", "Then Orla left."),
        *("Chapter 2", "At last Orla slept."),
    ]
    page.find("#listed li a").click()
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
    tam = page.find(f"#network [href='{page.find('#row1 a').get_dom_attribute('href')}'] circle")
    ActionChains(page.browser).move_to_element(tam).perform()
    assert page.shown("#network .lit") == ["Orla and Tam: 1"]
    tam.click()
    assert page.shown(".view h2") == ["Tam"]

    page.find("nav a[href='#names']").click()
    page.find("#types summary").click()
    assert "places" in page.shown("#types label")[1]
    page.find("input[value=LOC]").click()
    assert "Vell" not in page.shown("#names a")
    page.find("#names a").click()
    page.find("#listed a").click()
    assert page.shown("fieldset") == []
    place, person = (page.find(f"mark[data-type={kind}]") for kind in ("LOC", "PER"))
    clear = "rgba(0, 0, 0, 0)"
    assert place.value_of_css_property("background-color") == clear
    assert person.value_of_css_property("background-color") != clear


def test_by_keyboard_and_in_dark_mode(page):
    page.press(Keys.TAB * 8, Keys.ENTER)  # past the header and the search box
    page.press(Keys.TAB, Keys.ENTER, Keys.TAB, Keys.ENTER, "n", "n", "p")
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
    assert page.shown("#listed :is(h3, li)") == [
        "Chapter 1: <i>Rain",
        " &amp; ".join(names) + " in Vell",
    ]
    page.find("#listed li a").click()
    assert page.shown("#followed") == names[:1]
    assert len(browser.find_elements(By.CSS_SELECTOR, "i, img, script")) == 1


CROWD = " and ".join(f"{{Guest{number}}}" for number in range(9))
NOVEL = "".join(
    f"Chapter {n}\n\n{CROWD} met {{Mr. Zoé Featherstonehaugh}} in {{Vell|LOC}}.\n\n"
    + "".join(
        f"{{Orla}} woke on day {day} of month {n}. {'It _rained hard_. ' * (day % 30)}\n\n"
        for day in range(45)
    )
    for n in range(1, 13)
)


@pytest.fixture(scope="module")
def novel():
    book = tagged_book(NOVEL)
    return replace(book, _source=replace(book._source, title="The Salt Road"))


@pytest.fixture
def long_page(browser, novel, tmp_path):
    yield Page(browser, novel, tmp_path)
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("view", ["text", "mentions"])
def test_back_and_reloading_return_to_the_paragraph_that_was_left(long_page, view):
    page = long_page
    if view == "text":
        Select(page.find("#jump")).select_by_visible_text("Chapter 9")
    else:
        page.find("#row0 a").click()
    start = page.at_top()
    page.run("scrollBy(0, 7000)")
    left = page.at_top()
    assert left != start
    page.find("nav a[href='#cast']").click()
    page.find("#row1 a").click()
    page.browser.back()
    page.browser.back()
    assert page.at_top() == left
    page.browser.refresh()
    assert page.at_top() == left


def test_the_keyboard_keeps_the_place_and_the_focus_and_soon_reaches_a_chapter(long_page):
    page = long_page
    page.find("nav a[href='#chapters']").click()
    page.press(Keys.TAB * 17, Keys.ENTER)  # two for each chapter
    assert page.at_top() == "Chapter 9"
    for _ in range(4):
        ActionChains(page.browser).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(
            Keys.SHIFT
        ).perform()
    assert (page.focused().text, page.at_top()) == ("Names", "Chapter 9")
    page.find("#text mark[data-chapter='9']").click()
    page.find("#stop").send_keys(Keys.ENTER)
    assert page.focused().get_attribute("id") == "text"


def test_a_chapter_says_how_many_more_characters_it_has(long_page):
    long_page.find("nav a[href='#chapters']").click()
    assert len(long_page.shown("#chapters li:first-child div a")) == 8
    more = long_page.find("#chapters summary")
    assert more.text == "And 3 more"
    more.click()
    assert "Mr. Zoé Featherstonehaugh" in long_page.shown("#chapters li:first-child div a")


def test_a_character_opens_with_chapters_and_companions_and_the_note_on_correcting(long_page):
    assert "character column in story.aliases.csv" in long_page.find("#cast .correcting").text
    long_page.find("#row0 a").click()
    chapters, companions = (long_page.shown(f"#overview ul:nth-of-type({n}) li") for n in (1, 2))
    assert chapters == [f"Chapter {n}\xa0(45)" for n in range(1, 13)]
    counts = [int(each.split()[-1].strip("()")) for each in companions]
    assert (len(counts), counts) == (10, sorted(counts, reverse=True))
    assert long_page.is_in_view("#overview")
    assert long_page.is_in_view("#mentions .correcting")
    long_page.find("#overview li:nth-child(7) a").click()
    assert long_page.is_in_view("#listed h3:nth-of-type(7)")


def test_after_a_jump_the_stepper_goes_on_from_there(long_page):
    long_page.find("#row1 a").click()
    long_page.find("#listed a").click()
    for button, place in ("#next", "9 of 12"), ("#previous", "3 of 12"):
        Select(long_page.find("#jump")).select_by_index(9 if button == "#next" else 4)
        long_page.at_top()
        long_page.find(button).click()
        assert (long_page.shown("output"), long_page.is_in_view(".current")) == ([place], True)


def test_finding_ignores_full_stops_and_accents_and_says_if_nobody_matches(long_page):
    long_page.find("#find").send_keys("Mr zoe")
    assert long_page.shown("#cast td a, #nobody") == ["Mr. Zoé Featherstonehaugh", ""]
    long_page.find("#find").send_keys("x")
    assert long_page.shown("#cast td a, #nobody") == ["No character matches."]
    assert "add a row to story.aliases.csv" in long_page.find("#adding").text


def test_a_place_has_all_its_mentions(long_page):
    long_page.find("nav a[href='#names']").click()
    long_page.find("#names tr[data-type=LOC] a").click()
    assert len(long_page.browser.find_elements(By.CSS_SELECTOR, "#listed li")) == 12
    long_page.find("#listed a").click()
    long_page.find("#next").click()
    assert long_page.shown("#followed, output") == ["Vell", "2 of 12"]


@pytest.mark.parametrize("width", [390, 320])
def test_on_a_phone_nothing_is_cut_off_broken_or_moved(long_page, width):
    page = long_page
    set_width(page.browser, width)
    outside = """return [...document.querySelectorAll(".network text, td, header > *")]
        .filter((each) => each.checkVisibility()).map((each) => each.getBoundingClientRect())
        .filter((box) => box.left < 0 || box.right > document.documentElement.clientWidth).length"""
    assert page.run(outside) == 0
    assert page.find("#arcs text").rect["height"] >= 13
    lines_of_a_word = """const range = new Range(), name = arguments[0].firstChild;
        range.setStart(name, 8); range.setEnd(name, name.length);
        return range.getClientRects().length"""
    assert page.run(lines_of_a_word, page.find("#row10 a")) == 1
    page.find("#row0 a").click()
    page.find("#listed a").click()
    places = set()
    for button in ("#previous", "#next", "#next"):
        page.find(button).click()
        places.add(page.run("return JSON.stringify(next.getBoundingClientRect())"))
    assert len(places) == 1


def test_it_has_the_books_title_italics_and_one_number_for_a_chapter(long_page):
    assert long_page.shown("h1") == [long_page.browser.title] == ["The Salt Road"]
    assert long_page.find("#text i").get_attribute("textContent") == "rained hard"
    assert "_" not in long_page.find("#text").get_attribute("textContent")
    assert long_page.find("#chapters li").value_of_css_property("list-style-type") == "none"


def test_a_characters_address_outlasts_corrected_aliases(page, tmp_path):
    page.find("#row1 a").click()
    assert page.shown(".view h2") == ["Tam"]
    rows = "".join(f"Extra{number},The Crowd\n" for number in range(45))
    (aliases := tmp_path / "story.aliases.csv").write_text(f"alias,character\nTam,Tam Reed\n{rows}")
    apply_aliases(aliases)
    page.browser.refresh()
    assert page.shown(".view h2") == ["Tam Reed"]


def test_the_companions_heading_says_what_is_counted(page):
    page.find("#row0 a").click()
    assert "how often the two are named within 3 sentences" in page.shown("#overview h3")[1]


def test_after_going_to_a_chapter_the_arrow_keys_scroll_the_text(long_page):
    page = long_page
    Select(page.find("#jump")).select_by_visible_text("Chapter 9")
    top, steps = page.run("return [scrollY, history.length]")
    page.press(Keys.DOWN, Keys.DOWN)
    assert 0 < page.run("return scrollY") - top < 300
    page.run("jump.focus()")
    page.press(Keys.DOWN)  # opens the list, and chooses nothing
    assert page.run("return history.length") == steps


def test_back_returns_the_focus_to_the_link_that_was_followed(page):
    page.find("#row29 a").send_keys(Keys.ENTER)
    page.browser.back()
    page.press(Keys.TAB)
    assert page.focused() == page.find("#row30 a")


def test_a_book_that_is_opened_from_the_index_links_back(page, tmp_path):
    assert page.shown("#index") == []
    write_outputs(tagged_book("{Ann} left.", title="other"), tmp_path)
    page.browser.get(write_index(tmp_path).as_uri())
    page.find("td a").click()
    page.find("#row0 a").click()
    page.browser.refresh()
    page.find("#index").click()
    assert page.shown("h1") == ["2 tagged books"]


def test_long_titles_in_capitals_get_short_labels(browser, tmp_path):
    title = "CHAPTER {}. ORLA’S JOURNAL OF THE LONG WINTER AT VELL"
    text = "".join(f"{title.format(n)}\n\n{{Orla}} left.\n\n{FILLER}" for n in ("I", "II"))
    page = Page(browser, tagged_book(text), tmp_path)
    jump = Select(page.find("#jump"))
    assert jump.options[2].text == "Chapter II. Orla’s Journal Of The…"
    jump.select_by_index(2)
    assert jump.first_selected_option.get_attribute("textContent").strip() == "Go to…"
    page.find("nav a[href='#cast']").click()
    page.find("#row0 a").click()
    assert page.shown("#overview li a") == ["Chapter I", "Chapter II"]


def test_verse_keeps_its_lines(browser, tmp_path):
    lines = ["The salt road ran to Vell,", "and the rain came down", "On Orla", "All the day."]
    verse = "".join(f"<l>{line}</l>" for line in lines).replace("rain ", "rain\n  ")
    (file := tmp_path / "poem.xml").write_text(f"<TEI><text><lg>{verse}</lg></text></TEI>")
    page = Page(browser, TaggedBook("poem", "", (), read_book(file), {}), tmp_path)
    page.find("nav a[href='#text']").click()
    assert page.find("#text").text.splitlines() == lines
