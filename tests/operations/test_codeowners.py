import pytest

from kit import memory, page

OWNERS = {"memory/registries/owners.md": "- catalog: @acme/catalog and @ada\n- search\n"}
LINE = "/memory/reference_a.md @acme/catalog @ada"


@pytest.fixture
def owned(repo):
    return repo.write(OWNERS, memory("a", "owner: Catalog")).commit()


def rules(text):
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def test_it_prints_the_lines_and_says_what_has_none(owned):
    owned.write(memory("b", "owner: search"), memory("c"), memory("mine", "owner: catalog"))
    done = owned.write({".gitignore": "*_mine.md\n"}).run("codeowners", cwd="memory/registries")
    assert rules(done.stdout) == [LINE] and not (owned.root / ".github").exists()
    assert "1 memory without an owner" in done.stderr and "no @handle for `search`" in done.stderr


@pytest.mark.parametrize(
    ("there", "written"),
    [
        ([], ".github/CODEOWNERS"),
        (["docs/CODEOWNERS"], "docs/CODEOWNERS"),
        (["docs/CODEOWNERS", "CODEOWNERS"], "CODEOWNERS"),
        (["CODEOWNERS", ".github/CODEOWNERS"], ".github/CODEOWNERS"),
    ],
)
def test_it_writes_the_file_that_github_reads(owned, there, written):
    owned.write(dict.fromkeys(there, "")).run("codeowners", "--write")
    assert [path for path in {*there, written} if rules(owned.read(path)) == [LINE]] == [written]


def test_the_block_stays_last_and_other_lines_stay(owned):
    owned.write({"CODEOWNERS": "* @all\r\n/x @y"}).run("codeowners", "--write")
    assert owned.run("codeowners", "--check").returncode == 0
    owned.write({"CODEOWNERS": owned.read("CODEOWNERS") + "*.md @docs\r\n"})
    assert "+*.md" in owned.run("codeowners", "--diff").stdout
    assert owned.run("codeowners", "--check").returncode == 1
    owned.run("codeowners", "--write")
    text = owned.read("CODEOWNERS")
    assert rules(text) == ["* @all", "/x @y", "*.md @docs", LINE] and text.count("\n") == text.count("\r\n")


def test_a_block_with_nobody_left_goes(owned):
    owned.write({"CODEOWNERS": "* @all\n"}).run("codeowners", "--write")
    owned.write(memory("a")).run("codeowners", "--write")
    assert owned.read("CODEOWNERS") == "* @all\n"
    assert owned.run("codeowners", "--check").returncode == 2


def test_a_path_matches_only_itself(repo):
    repo.write(OWNERS, page("memory/a b/[x]*#1 é.md", "title: A", "owner: catalog"))
    assert rules(repo.run("codeowners").stdout) == [r"/memory/a\ b/\[x\]\*?1\ é.md @acme/catalog @ada"]


@pytest.mark.parametrize("text", ["# BEGIN memlint\n/mine @me\n", "/mine @me\n# END memlint\n"])
def test_half_a_block_is_refused(owned, text):
    done = owned.write({"CODEOWNERS": text}).run("codeowners", "--write")
    assert done.returncode == 2 and "do not pair up" in done.stderr and owned.read("CODEOWNERS") == text
