import pytest
from browser import CHROMIUM, DRIVER, emulate, start_chromium
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from kit import TODAY, index, memory, page

pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")

FRESH = "last-verified: 2026-05-30"
PROSE = " ".join(f"word{number * 7 % 61}" for number in range(60))
STORE = [
    memory("base", "last-verified: 2026-01-01", "owner: data"),
    memory("middle", "last-verified: 2026-04-01", "owner: web", "depends-on: [base, gone]", body=PROSE),
    memory("top", FRESH, "owner: web", "depends-on: [middle]", body=f"{PROSE} [[alone]]"),
    memory("alone", FRESH),
    {"registries/owners.md": "- data\n- web\n"},
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def show(repo, browser):
    def show(*files):
        assert repo.write(*files).run("report", "-o", "report.html", "--today", TODAY).returncode == 0
        emulate(browser)
        browser.get((repo.root / "report.html").as_uri())

    yield show
    # A script's error lands here, and so does any request, since the page's policy refuses it.
    assert browser.get_log("browser") == []


def one(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def texts(browser, selector):
    return [found.text for found in browser.find_elements(By.CSS_SELECTOR, selector)]


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def test_the_page_loads_nothing_else(show, browser):
    show(*STORE)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert one(browser, "meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")


def test_choosing_a_memory_shows_both_directions(show, browser):
    show(*STORE)
    one(browser, ".node[title^=base]").click()
    assert texts(browser, "#above .link") == ["middle", "top"]
    one(browser, ".node[title^=middle]").click()
    assert texts(browser, "#below .link") == ["base", "gone"]
    assert texts(browser, "#above .link") == ["top"]
    assert texts(browser, ".node.missing") == ["gone"]


def test_a_memory_is_found_by_name_and_its_links_followed(show, browser):
    show(*STORE)
    one(browser, "#find").send_keys("ALON", Keys.TAB)
    assert texts(browser, ".node") == ["alone"]
    one(browser, "#with-links").click()
    assert texts(browser, "#above .link") == ["top"]


def test_a_cycle_is_drawn(show, browser):
    show(memory("a", "depends-on: [a, b]"), memory("b", "depends-on: [c]"), memory("c", "depends-on: [a]"))
    assert sorted(texts(browser, ".node")) == ["a", "b", "c"]
    assert len(texts(browser, "#graph svg > path")) == 4


def test_tables_filter_and_sort(show, browser):
    show(*STORE)
    assert texts(browser, "#stale .link") == ["base", "middle"]
    one(browser, "#stale th:nth-child(5) button").click()
    assert texts(browser, "#stale .link") == ["middle", "base"]
    Select(one(browser, "#stale select")).select_by_visible_text("Every memory")
    one(browser, "#stale input").send_keys("WEB fresh")
    assert texts(browser, "#stale .link") == ["top"]
    Select(one(browser, "#findings select")).select_by_visible_text("error")
    assert texts(browser, "#findings td:nth-child(2)") == ["missing-dependency"]
    one(browser, "#findings input").send_keys("zebra")
    assert one(browser, "#findings [role=status]").text == "Nothing matches."


def test_choosing_an_owner_limits_the_tables(show, browser):
    show(*STORE)
    one(browser, "[data-value=data]").click()
    assert texts(browser, "#stale .link") == ["base"]
    assert texts(browser, "#findings td:nth-child(2)") == ["stale"]
    assert texts(browser, "#duplicates .link") == []
    one(browser, "#scope button").click()
    assert texts(browser, "#duplicates .link") == ["top", "middle"]


def test_it_works_by_keyboard(show, browser):
    show(*STORE)
    one(browser, "#find").send_keys("top", Keys.ENTER)
    assert one(browser, "#chosen h3").text == "top"
    press(browser, Keys.TAB)
    press(browser, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert one(browser, "#chosen h3").text == browser.switch_to.active_element.text == "middle"
    one(browser, "#stale input").send_keys(Keys.TAB)
    press(browser, Keys.TAB, Keys.SPACE, Keys.SPACE)
    assert texts(browser, "#stale .link") == ["middle", "base"]
    one(browser, "#stale .link[type]:first-child").send_keys(Keys.ENTER)
    assert browser.switch_to.active_element == one(browser, "#chosen")


def test_a_large_store_shows_a_page_at_a_time(show, browser):
    show(
        memory("hub", FRESH),
        *(memory(f"m{n}", "created: 2026-01-01", "depends-on: [hub]") for n in range(500)),
    )
    assert browser.execute_script("return document.querySelectorAll('*').length") < 1000
    assert (len(texts(browser, ".node")), texts(browser, "#graph small")) == (10, ["and 491 more"])
    one(browser, "#stale .next").click()
    assert one(browser, "#stale [role=status]").text == "11–20 of 500"
    one(browser, "#above > button").click()
    assert len(texts(browser, "#above li")) == 48


def test_a_store_of_only_an_index_has_no_graph(show, browser):
    show(index("- [Gone](gone.md)"))
    assert not one(browser, "#dependencies").is_displayed()
    assert texts(browser, "#findings td:nth-child(3)") == ["memory/MEMORY.md:1"]


def test_text_is_never_markup(show, browser):
    markup = "</script><img id=x src=x>"
    show(page("memory/a.md", *(f"{key}: {markup}" for key in ("name", "description", "type", "owner"))))
    assert browser.find_elements(By.ID, "x") == []
    assert one(browser, "#chosen h3").text == markup


def test_it_follows_dark_mode(show, browser):
    show(*STORE)
    light = one(browser, "body").value_of_css_property("background-color")
    emulate(browser, scheme="dark")
    dark = one(browser, "body").value_of_css_property("background-color")
    assert (light, dark) == ("rgba(245, 246, 248, 1)", "rgba(14, 17, 22, 1)")


def test_it_fits_a_phone(show, browser):
    show(*STORE, memory("long" * 30, f"owner: {'long' * 30}"))
    emulate(browser, width=360)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
