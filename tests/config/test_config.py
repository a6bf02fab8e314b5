import pytest

from kit import memory, page

STALE = memory("a", "created: 2026-04-01")
STRICT = '[rules]\nstale = "error"\n'


def severities(repo, *args):
    return [finding["severity"] for finding in repo.json("check", *args)["findings"]]


@pytest.mark.parametrize(
    ("files", "args", "found"),
    [
        ({"memlint.toml": STRICT}, (), ["error"]),
        ({"memlint.toml": "\ufeff" + STRICT.replace("\n", "\r\n")}, (), ["error"]),
        ({"pyproject.toml": STRICT.replace("[", "[tool.memlint.")}, (), ["error"]),
        ({"memlint.toml": STRICT, "memory/pyproject.toml": "# no tool.memlint\n"}, ("memory",), ["error"]),
        ({"memlint.toml": STRICT, "memory/memlint.toml": ""}, ("memory",), ["warning"]),
        ({"memlint.toml": "", "ci/strict.toml": STRICT}, ("--config", "ci/strict.toml"), ["error"]),
        ({"memlint.toml": '[rules]\nstale = "off"\n'}, (), []),
        ({"memlint.toml": '[rules]\nstale = "off"\n'}, ("--select", "stale"), ["warning"]),
        ({"memlint.toml": STRICT}, ("--ignore", "broken-link,stale"), []),
        ({"memlint.toml": "[staleness-days]\nreference = 61\n"}, (), []),
        ({"memlint.toml": "[staleness-days]\nreference = -1\n"}, (), []),
    ],
)
def test_the_nearest_configuration_applies(repo, files, args, found):
    assert severities(repo.write(STALE, files), *args) == found


def test_paths_are_relative_to_the_configuration_and_types_can_be_added(repo):
    repo.write(page("kb/decision_a.md", "name: a", "description: x", "type: decision"))
    repo.write({"ci/memlint.toml": '[[store]]\npath = "../kb"\ntypes = ["decision"]\n'})
    assert (severities(repo), severities(repo, "--config", "ci/memlint.toml")) == (["error"], [])


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("\n[rules\n", 2, "not valid TOML"),
        ("exclde = []", 1, "did you mean `exclude`?"),
        ("[staleness_days]", 1, "did you mean `staleness-days`?"),
        ('[rules]\nstael = "off"', 2, "did you mean `stale`?"),
        ('[rules]\nstale = "warn"', 2, "`warning`"),
        ("[rules]\nstale = false", 2, "`off`"),
        ('[store]\npath = "memory"', 1, "[[store]]"),
        ('[[store]]\npath = "memory"\ndialect = "goverend"', 3, "did you mean `governed`?"),
        ('[[store]]\npath = "gone"', 2, "no folder `gone`"),
        ('[[store]]\npath = "memory"\nschema = "gone.yml"', 3, "no file `gone.yml`"),
        ('[[store]]\ndialect = "notes"', 1, "`path`"),
        ('exclude = "drafts"', 1, "expected `array`"),
        ("[index]\nmax-lines = 0", 2, ">= 1"),
        ('[staleness-days]\nuser = 3\nproject = "soon"', 3, "project"),
    ],
)
def test_a_broken_configuration_exits_2_with_its_line(repo, text, line, said):
    done = repo.write(STALE, {"memlint.toml": text}).run("check")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"error: memlint.toml:{line}:")
    assert said in done.stderr


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (("check", "--select", "stael"), "did you mean `stale`?"),
        (("check", "--today", "01/06/2026"), "ambiguous"),
        (("check", "--config", "gone.toml"), "gone.toml"),
        (("check", "--unsafe-fixes"), "needs --fix"),
        (("chekc",), "did you mean `check`?"),
        (("memory",), "did you mean `check memory`?"),
    ],
)
def test_a_wrong_command_line_exits_2(repo, args, said):
    done = repo.write(STALE).run(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
