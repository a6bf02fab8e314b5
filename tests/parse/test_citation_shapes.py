import pytest

from memlint.parse.citations import find_citations, statements
from memlint.parse.definitions import definition_line, names_in


def cited(text, kind):
    found = [one for one in find_citations(text) if one.kind == kind]
    assert all(text[one.start : one.end].endswith(one.text.split()[-1]) for one in found)
    return [one.text for one in found]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("See src/a.py, then **lib/b.rs**.", ["src/a.py", "lib/b.rs"]),
        ("见src/a.py。", ["src/a.py"]),
        ("`app/(shop)/[id]/page.tsx` and `données/été.py`", ["app/(shop)/[id]/page.tsx", "données/été.py"]),
        ("`src/feed/` and `bin/deploy`, but not `src/` or src/feed/", ["src/feed/", "bin/deploy"]),
        ("`python tools/sync.py --all`", ["tools/sync.py"]),
        ("`src/a.py::parse` and `.env.example`", ["src/a.py", ".env.example"]),
        ("https://example.com/src/a.py and src\\a.py", []),
    ],
)
def test_paths(text, paths):
    assert cited(text, "path") == paths


@pytest.mark.parametrize("lines", [":12", ":12-20", "#L12-L20", ":12,30-35"])
def test_lines(lines):
    assert cited(f"(src/a.py{lines}) and `b.py{lines}`", "line") == [f"b.py{lines}", f"src/a.py{lines}"]


@pytest.mark.parametrize(
    ("span", "symbol"),
    [
        ("parse()", "parse"),
        ("feed.parse_all(text, 3)", "parse_all"),
        ("Feed::Reader", "Reader"),
        ("src/a.py::parse_all", "parse_all"),
        ("${FEED_URL}", "FEED_URL"),
        ("FEED_URL=x", "FEED_URL"),
        ("pnpm run pack:img -- --all", "npm run pack:img"),
        ("make build-all", "make build-all"),
        ("parse", None),
        ("kebab-case", None),
        ("make DEBUG=1", None),
    ],
)
def test_symbols(span, symbol):
    assert cited(f"Use `{span}` and parse_other.", "symbol") == ([symbol] if symbol else [])


@pytest.mark.parametrize(
    "line",
    [
        "    async def readFeed(self):",
        "export default function readFeed() {",
        "export const readFeed = () => 1;",
        "  readFeed(text: string): Feed {",
        "func (s *Server) readFeed(w io.Writer) {",
        "pub(crate) fn readFeed<T>(text: &str) {",
        "    public static List<Row> readFeed(String text) throws IOException {",
        "static char *readFeed(const char *text)",
        "  def self.readFeed",
        "readFeed() {",
        "(defn readFeed [text]",
        "readFeed :: String -> Feed",
        "readFeed <- function(text) {",
        "let rec readFeed text =",
        "CREATE OR REPLACE FUNCTION public.readFeed()",
        "#define readFeed(x) x",
        "\ufeffclass readFeed:\r",
    ],
)
def test_definitions_in_many_languages(line):
    assert definition_line("a.x", f"{line}\n".encode(), "readFeed") == 0


@pytest.mark.parametrize(
    "line",
    [
        "    return readFeed(text)",
        "    rows = readFeed(text)",
        "from feeds import readFeed",
        "import { readFeed } from 'feeds';",
        "  await readFeed(text)",
        "    readFeed = 3",
        "# def readFeed():",
        "def readFeeds():",
    ],
)
def test_a_use_is_no_definition(line):
    assert definition_line("a.x", f"{line}\n".encode(), "readFeed") is None


@pytest.mark.parametrize(
    "line",
    [
        "export FEED_URL=x",
        "    FEED_URL: x",
        "ENV FEED_URL x",
        "os.environ['FEED_URL']",
        "f(process.env.FEED_URL)",
    ],
)
def test_environment_variables(line):
    assert definition_line("a.x", f"first\n{line}".encode(), "FEED_URL") == 6


def test_tasks_stand_only_in_their_runners_files():
    assert definition_line("web/Makefile", b"a:\nlint build-all: a\n", "make build-all") == 3
    assert definition_line("a.yml", b"build-all: a\n", "make build-all") is None
    assert b"npm run pack:img" in names_in("web/package.json", b'{"scripts": {"pack:img": "x"}}')
    assert b"npm run pack:img" not in names_in("other.json", b'{"scripts": {"pack:img": "x"}}')


def test_housekeeping_changes_no_statement():
    before = "---\nname: a\n---\nSee [b](b.md), [[c]] and `src/a.py:3`.\\nMore.\n"
    after = "---\r\nname: b\r\n---\r\nSee  b, [[d]] and `lib/b.py:30`.\r\n\r\nMore."
    assert statements(before) == statements(after) != statements(after.replace("More", "Less"))
