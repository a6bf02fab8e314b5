import pytest
from browser import PROGRAMS, emulate, is_installed, start
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from kit import TODAY, index, memory, page

FRESH = "last-verified: 2026-05-30"
PROSE = " ".join(f"word{number * 7 % 61}" for number in range(60))
STORE = [
    memory("base", "last-verified: 2026-01-01", "owner: data"),
    memory("middle", "last-verified: 2026-04-01", "owner: web", "depends-on: [base, gone]", body=PROSE),
    memory("top", FRESH, "owner: web", "depends-on: [middle]", body=f"{PROSE} [[alone]]"),
    memory("alone", FRESH),
    {"registries/owners.md": "- data\n- web\n"},
]
LARGE = [
    memory("hub", FRESH),
    *(
        memory(f"m{n}", "created: 2026-01-01", "depends-on: [hub]", f"owner: {'web' if n % 2 else 'data'}")
        for n in range(120)
    ),
    STORE[-1],
]
ROWS = "tbody .link"
chromium_only = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


class Page:
    def __init__(self, browser, repo):
        self.browser, self.repo = browser, repo

    def show(self, *files, at="", paths=()):
        done = self.repo.write(*files).run("report", *paths, "-o", "report.html", "--today", TODAY)
        assert done.returncode == 0
        self.visit(f"{(self.repo.root / 'report.html').as_uri()}#{at}")

    def visit(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter((one) => one.checkVisibility())"
        return self.browser.execute_script(f"{script}.map((one) => one.innerText.trim())", selector)

    def click(self, selector, text=""):
        found = self.browser.find_elements(By.CSS_SELECTOR, selector)
        next(one for one in found if one.is_displayed() and one.text.startswith(text)).click()

    def choose(self, menu, text):
        select = Select(self.one(f"select[name={menu}]"))
        select.select_by_visible_text(next(one.text for one in select.options if one.text.startswith(text)))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def until(self, condition):
        WebDriverWait(self.browser, 10, 0.05).until(lambda _: condition())

    def value(self, expression):
        return self.browser.execute_script(f"return {expression}")

    @property
    def focused(self):
        return self.browser.switch_to.active_element

    @property
    def view(self):
        """All that the reader sees, and what the controls are set to."""
        controls = self.value("[...document.querySelectorAll('input, select')].map((one) => one.value)")
        return self.texts("main"), controls


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request, tmp_path_factory):
    if not is_installed(request.param):
        pytest.skip(f"needs {' and '.join(PROGRAMS[request.param])}")
    with start(request.param, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def report(repo, browser):
    if browser.name == "chrome":
        emulate(browser)
    yield Page(browser, repo)
    if browser.name == "chrome":
        # A script's error lands here, and so does any request, since the page's policy refuses it.
        assert browser.get_log("browser") == []


def test_the_page_loads_nothing_else(report):
    report.show(*STORE)
    assert report.value("performance.getEntriesByType('resource')") == []
    assert report.one("meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")


def test_a_view_survives_leaving_reloading_and_being_sent(report, browser):
    report.show(*LARGE, at="view=findings")
    report.choose("owner", "web")
    report.one("input").send_keys("verify")
    report.click(".by-place")
    report.click(".by-place")
    report.click(".next")
    view, address = report.view, browser.current_url
    assert report.texts(".pager span, [role=status]") == ["60 of 120 findings", "26–50 of 60"]
    assert report.texts(ROWS)[0].startswith("memory/reference_m69.md")

    browser.get("about:blank")
    browser.back()
    assert report.view == view
    browser.refresh()
    assert report.view == view
    report.visit(address)
    assert report.view == view


def test_back_returns_to_the_row(report, browser):
    report.show(*LARGE)
    report.click("#health a", "web")
    report.click(".next")
    rows = report.view
    link = browser.find_elements(By.CSS_SELECTOR, ROWS)[-1]
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
    name, scroll = link.text, report.value("scrollY")
    link.click()
    assert (report.texts("#chosen h2"), report.value("scrollY")) == ([name], 0)
    browser.refresh()
    assert report.texts("#chosen h2") == [name]

    browser.back()
    report.until(lambda: report.view == rows)
    assert report.focused.text == name
    assert report.value("scrollY") == pytest.approx(scroll, abs=1) != 0
    browser.back()
    report.until(lambda: report.texts("#health h2"))
    assert report.focused.text.startswith("web")
    browser.forward()
    report.until(lambda: report.view == rows)


def test_an_owner_limits_every_list_until_all_are_shown(report):
    report.show(*STORE)
    assert report.texts("#health .number")[:3] == ["1 of 2 to fix", "1 of 1 to fix", "0 of 1 to fix"]
    report.click("#health a", "data")
    assert report.texts(ROWS) == ["base"]
    report.click("nav a", "Findings")
    assert report.texts("td:nth-child(2)") == ["stale"]
    report.click("nav a", "Near-duplicates")
    assert report.texts(".about") == ["No pair matches."]
    report.click(".clear")
    assert report.texts(ROWS) == ["top", "middle"]
    assert report.focused.text == "Show all"
    report.click("nav a", "Memories")
    assert len(report.texts(ROWS)) == 4


def test_a_tile_or_a_rule_lists_just_what_it_counts(report, browser):
    report.repo.write(*STORE, memory("cites", FRESH, body="`src/feed.py`"), {"src/feed.py": "1"})
    (report.repo.commit("2026-05-20").root / "src/feed.py").unlink()
    report.repo.commit("2026-05-31")
    report.show()
    counts = [int(text) for text in report.texts(".tile:not(:first-child) strong, #rules b")]
    assert all(counts)
    for at, count in enumerate(counts):
        browser.find_elements(By.CSS_SELECTOR, ".tile:not(:first-child), #rules li a")[at].click()
        assert len(report.texts("tbody tr")) == count
        report.click("nav a", "Overview")
    report.click(".tile", "Healthy")
    assert sorted(report.texts(ROWS)) == ["alone", "top"]
    report.choose("show", "Drifted")
    assert "src/feed.py was deleted" in report.texts("tbody tr")[0]


def test_a_memory_shows_each_piece_of_evidence_once(report):
    cites = memory("cites", FRESH, body="`read_feed()` is in `src/feed.py`.\n\nSee `src/old.py`.")
    code = "def read_feed():\n    return {}\n"
    report.repo.write(cites, {"src/feed.py": code.format(1), "src/old.py": "1"}).commit("2026-05-20")
    (report.repo.root / "src/old.py").unlink()
    report.repo.write({"src/feed.py": code.format(2)}).commit("2026-05-31")
    report.show(at="view=memory")
    (gone,), (changed,) = report.texts("#findings .prose"), report.texts("#drift .prose")
    assert gone.startswith("src/old.py was deleted in ")
    assert changed.startswith("line 7: read_feed was changed in src/feed.py in ")
    assert changed.endswith("(2026-05-31)")


def test_a_finding_leads_to_its_memory_with_findings_and_a_legend(report):
    report.show(*STORE, at="view=findings&severity=error")
    report.click(ROWS)
    assert report.texts("#chosen h2, #chosen .dot b") == ["middle", "Has errors"]
    assert report.texts("#findings li > p:first-child code") == ["missing-dependency", "stale"]
    assert report.texts("#connections .legend li") == ["Has errors", "Stale", "Healthy", "Missing"]
    assert (report.texts("#below .link"), report.texts("#above .link")) == (["base", "gone"], ["top"])
    report.click(".node", "base")
    assert report.texts("#above .link") == ["middle", "top"]


def test_links_are_followed_where_a_memory_has_no_dependencies(report, browser):
    report.show(*STORE, at="view=memory&memory=memory/reference_alone.md")
    assert report.texts("#above .link") == ["top"]
    report.click("#above .link")
    report.click(".switch button", "With links")
    browser.refresh()
    assert report.texts("#below .link") == ["middle", "alone", "base", "gone"]


@pytest.mark.parametrize(("length", "drawn", "arrows"), [(1, 1, 1), (2, 2, 2), (7, 7, 7), (60, 24, 23)])
def test_a_cycle_finding_leads_to_its_loop(report, length, drawn, arrows):
    ring = (memory(f"m{n}", FRESH, f"depends-on: [out, m{(n + 1) % length}]") for n in range(length))
    report.show(*ring, memory("out", FRESH), at="view=findings&rule=dependency-cycle")
    report.click(ROWS)
    assert len(report.texts(".node")) == len(report.texts(".node.cyclic")) == drawn
    assert report.value("document.querySelectorAll('#graph svg > path.cyclic').length") == arrows
    assert report.texts("#loop h3") == [f"Its depends-on cycle ({length})"]
    report.click(".switch button", "Dependencies")
    assert report.texts(".node:not(.cyclic)") == ["out"]


def test_a_near_duplicate_shows_both_with_age_and_size(report):
    report.show(*STORE, at="view=duplicates")
    report.click(ROWS)
    sizes = [len(report.repo.read(f"memory/reference_{name}.md")) for name in ("middle", "top")]
    assert report.texts(".pair .link") == ["middle", "top"]
    assert report.texts(".pair .facts") == [
        f"last verified 61 days ago · {sizes[0]} characters · used by 1 memory",
        f"last verified 2 days ago · {sizes[1]} characters",
    ]


def test_a_report_on_one_file_has_its_dependents(report):
    report.show(*STORE, paths=["memory/reference_base.md"], at="view=memories")
    assert report.texts("#partial b") == ["This report is partial."]
    assert report.texts("td[data-title=Dependents]") == ["1"]
    report.click(ROWS)
    assert report.texts("#above .link") == ["middle", "top"]
    report.click("#above .link")
    assert report.texts("#chosen .dot b") == ["Not checked"]


def test_a_full_index_leads_to_every_lost_entry(report, browser):
    entries = index(*(f"- [m{n}](reference_m{n}.md)" for n in range(120)))
    report.show(*LARGE, entries, {"memlint.toml": "[index]\nmax-lines = 100\n"})
    report.click("#index summary", "17 more")
    report.until(lambda: "open=" in browser.current_url)
    browser.refresh()
    assert report.texts("#index .link") == [f"m{n}" for n in range(100, 120)]
    report.click("#rules li a", "error")
    report.click(ROWS, "memory/MEMORY.md")
    assert len(report.texts(ROWS)) == 20


def test_a_search_says_when_nothing_matches_and_empty_columns_are_left_out(report):
    report.show(*STORE, memory("lasting", type="feedback"), at="view=memories")
    report.one("input").send_keys("LASTING feedback")
    assert report.texts("th") == ["State", "Memory", "Type", "Days old"]
    assert report.texts("td small")[0] == "Never goes stale"
    report.one("input").send_keys("z")
    assert report.texts(".about, table") == ["No memory matches “LASTING feedbackz”."]


def test_the_pager_stays_under_the_pointer(report, browser):
    report.show(*LARGE, at="view=memories")
    ActionChains(browser).move_to_element(report.one(".next")).perform()
    for _ in range(5):
        ActionChains(browser).click().perform()
    assert report.texts(".pager span") == ["101–121 of 121"]


def test_a_long_list_counts_the_rest_and_opens_whole(report, browser):
    report.show(*LARGE, at="view=memory")
    assert (len(report.texts(".node")), report.texts("#graph small")) == (10, ["and 111 more"])
    assert report.value("document.querySelectorAll('#above li').length") == 8
    report.one("#above summary").send_keys(Keys.ENTER)
    report.until(lambda: len(report.texts("#above li")) == 120)
    assert report.focused.text == "112 more"
    browser.refresh()
    assert len(report.texts("#above li")) == 120


def test_it_works_by_keyboard(report):
    report.show(*STORE)
    report.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    report.until(lambda: report.texts("h2") == ["Memories"])
    report.press(Keys.TAB, "top")
    assert report.texts(ROWS) == ["top"]
    report.one(ROWS).send_keys(Keys.ENTER)
    report.until(lambda: report.texts("#chosen h2") == ["top"])
    assert report.focused == report.one("main")


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("view=constructor", "Findings by rule"),
        ("view=memory&memory=gone.md", "This report has no memory at gone.md."),
        ("view=memories&owner=nobody&page=9", "No memory matches."),
        ("view=findings&page=-1&sort=x&q=%", "No finding matches “%”."),
        ("view=memory&graph=cycle", "Needed by"),
    ],
)
def test_an_address_from_another_report_is_answered(report, address, shown):
    report.show(*STORE, at=address)
    assert shown in report.texts("main")[0]


def test_a_finding_on_a_file_that_is_no_memory_is_no_link(report):
    report.show(index("- [Gone](gone.md)"), at="view=findings")
    assert (report.texts("td:nth-child(3)"), report.texts(ROWS)) == (["memory/MEMORY.md:1"], [])
    assert "Graph" not in report.texts("nav a")


def test_text_is_never_markup(report):
    markup = "</script><img id=x src=x>&view=#"
    fields = (f"{key}: '{markup}'" for key in ("name", "description", "type", "owner", "depends-on"))
    report.show(page("memory/<img id=x> & #%41+.md", *fields))
    for selector in ("#health a", ROWS, ".node", "nav [data-view=findings]", ROWS):
        report.click(selector)
        assert report.value("document.images.length") == 0
    assert report.texts("#chosen h2") == [markup]


@chromium_only
def test_it_follows_dark_mode(report, browser):
    report.show(*STORE)
    light = report.one("body").value_of_css_property("background-color")
    emulate(browser, scheme="dark")
    dark = report.one("body").value_of_css_property("background-color")
    assert (light, dark) == ("rgba(245, 246, 248, 1)", "rgba(14, 17, 22, 1)")


@chromium_only
def test_every_view_fits_a_phone_and_a_long_name_is_cut(report, browser):
    long = page("memory/long.md", f"name: {'long' * 200}", f"owner: {'long' * 30}", "depends-on: [top]")
    emulate(browser, width=360)
    report.show(*STORE, long)
    for tab in report.texts("nav a"):
        report.click("nav a", tab)
        assert report.value("document.documentElement.scrollWidth") <= 360
    report.click("#above .link", "long")
    assert len(report.texts("#chosen h2")[0]) == 90
    report.click("#chosen summary")
    report.until(lambda: "long" * 200 in report.texts("#chosen p"))
    assert report.value("document.documentElement.scrollWidth") <= 360
