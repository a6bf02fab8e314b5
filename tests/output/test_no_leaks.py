"""A credential has two halves, and only one can be recognised. Neither reaches any output."""

import json
import os
import random
import string
from pathlib import Path

import pytest

from memlint.output.findings import FORMATS

from kit import index, memory, page


def noise(seed, length):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


KEY_ID = "AKIA" + "ZK3MQ7VB2XLP7TNW"
TOKEN = "ghp_" + noise("token", 36)
HALF = noise("half", 40)
# An ordinary word, which nothing but its place marks as a secret.
WEAK = "marmalade"
BOTH = f"{WEAK} {KEY_ID} {HALF}"
KEY = [noise(seed, 64) for seed in range(3)]
PRIVATE = (KEY_ID[4:], TOKEN[4:], HALF, WEAK, *KEY)

FIELDS = {"description": "A thing", "type": "reference"}
FRONTMATTERS = [
    *({key: BOTH} for key in ("name", *FIELDS, "title", "owner", "domain", "version", "created", "x")),
    {"depends-on": f"[{WEAK}, {KEY_ID}, {HALF}]"},
    {"description": f"{WEAK} {HALF} # {KEY_ID}"},
    *({key: f"{WEAK} # {KEY_ID}"} for key in ("name", "type", "title", "owner", "domain", "tier", "version")),
    {f"{WEAK} {HALF}": KEY_ID},
    {"description": f"{WEAK}: {KEY_ID}: {HALF}"},
    {"description": f"[{WEAK}: {KEY_ID}: {HALF}"},
    {"description": f"|\n  One.\n  {BOTH}"},
]
BODIES = [
    f"| {WEAK} | {KEY_ID} | {HALF} |",
    f"[[{WEAK}]] [[{HALF}]] [x]({WEAK}.md) {KEY_ID} [[b]]",
    f"- [born] {WEAK} {HALF} ({KEY_ID})",
    f"- [{WEAK}] {KEY_ID} #{HALF}",
    f"- {WEAK} [[b]] ({KEY_ID} {HALF})",
    f"See `app/{WEAK}.py`, {KEY_ID} {HALF}",
    f"<!-- memlint: ignore {WEAK}, broken-link -- {KEY_ID} {HALF} -->",
    "\\n\\n".join(["# One", WEAK, KEY_ID, HALF, "- two", "- three"]),
    "-----BEGIN " + f'PRIVATE KEY-----{KEY[0]}\n"{KEY[1]}" +\n[[{WEAK}]] {KEY[2]}\n-----END PRIVATE KEY-----',
]
INDEX = [f"- [B](reference_b.md) {BOTH}", f"- [X]({WEAK}.md) {BOTH}"]
SCHEMA = page("memory/s.md", "title: S", "type: schema", "entity: reference", "schema:", "  born?: integer")


def planted():
    """A file for each place."""
    files = index(*INDEX) | {
        "memory/reference_bare.md": f"{WEAK} {HALF} {'and so on ' * 20}{KEY_ID}\n",
        "memory/keys.txt": BOTH,
        **page(f"memory/reference_{TOKEN}.md", "type: reference", body="[[b]] [[c]]"),
    }
    for number, own in enumerate(FRONTMATTERS):
        fields = {"name": f"f{number}"} | FIELDS | own
        files |= page(f"memory/reference_f{number}.md", *(f"{key}: {text}" for key, text in fields.items()))
    for number, body in enumerate(BODIES):
        files |= memory(f"t{number}", body=body)
    return files


VIEWS = [
    *(("check", "-v", "--format", name) for name in FORMATS),
    *(("stale", "--all", "--format", name) for name in ("text", "json", "markdown", "csv")),
    *(("graph", "--format", name) for name in ("mermaid", "dot", "json", "graphml")),
    *(("show", "*", "--format", name) for name in ("text", "json")),
    ("report", "-o", "-"),
    ("schema", "infer", "reference"),
    ("schema", "drift", "reference"),
    ("init", "--diff"),
    ("codeowners",),
    ("index",),
    ("index", "--split", "--diff"),
    ("set", "owner=ada", "memory", "--diff"),
    ("check", "--fix", "--unsafe-fixes", "--diff"),
    ("mv", "memory/reference_b.md", "memory/reference_c.md", "--diff"),
    ("retire", "memory/reference_b.md", "--diff"),
    ("verify", "memory/reference_f1.md", "--diff"),
]


def leaked(text):
    """Any long piece counts, in any letter case: outputs cut values short, and make slugs of them."""
    text = text.lower()
    return [one for one in PRIVATE if any(one[at : at + 9].lower() in text for at in range(len(one) - 8))]


@pytest.mark.parametrize(("turn", "dialect"), list(enumerate(["governed", "claude", "notes", "cards"])))
def test_no_output_quotes_a_line_that_holds_a_secret(repo, turn, dialect):
    config = {"memlint.toml": f'[[store]]\npath = "memory"\ndialect = "{dialect}"\n'}
    files = planted()
    repo.write(
        config, memory("b"), SCHEMA if dialect == "notes" else {}, files, {f"app/{WEAK}.py": "x = 1\n"}
    )
    repo.commit().git("rm", f"app/{WEAK}.py")
    repo.commit().write({path: f"{text}\n[[new]]\n" for path, text in files.items()})
    assert len({found.split(":")[0] for found in repo.findings("--select", "secret")}) == len(files)

    outputs = {" ".join(command): repo.run(*command) for command in VIEWS}
    outputs["review"] = repo.run("review", "--today", "2030-01-01", stdin="s\n" * len(files))
    # The hook is told of each file in one of the dialects.
    for event, path in [("Stop", ""), *(("PostToolUse", path) for path in list(files)[turn::4])]:
        written = {"file_path": str(repo.root / path)}
        stdin = json.dumps({"hook_event_name": event, "cwd": str(repo.root), "tool_input": written})
        outputs[f"{event} {len(outputs)}"] = repo.run("hook", "claude-code", stdin=stdin)
    outputs["--write-baseline"] = repo.run("check", "--write-baseline", "known.json")
    assert repo.findings("--baseline", "known.json") == []
    outputs["--fix"] = repo.run("check", "--fix")
    assert not [name for name, done in outputs.items() if "Usage:" in done.stderr]

    texts = {name: done.stdout + done.stderr for name, done in outputs.items()}
    texts["the baseline"] = repo.read("known.json")
    texts["the index"] = "".join(set(repo.read("memory/MEMORY.md").split("\n")) - set(INDEX))
    for path in Path(os.environ["MEMLINT_CACHE_DIR"]).rglob("*"):
        cached = path.read_text("latin-1") if path.is_file() else ""
        # The cached history has the cited file's name from git, and not from the line.
        texts[f"the cache {path.name}"] = (
            cached.replace(f"{WEAK}.py", "") if path.suffix == ".log" else cached
        )
    assert {name: leaked(text) for name, text in texts.items() if leaked(text)} == {}


def test_the_line_is_still_read(repo):
    repo.write(memory("a", body=f"[[b]] {BOTH} <!-- memlint: ignore secret -->"), memory("b"))
    repo.write(
        index(f"- [A](reference_a.md) {BOTH} <!-- memlint: ignore secret -->", "- [B](reference_b.md)")
    )
    assert repo.findings() == []
    assert repo.run("mv", "memory/reference_a.md", "memory/reference_c.md").returncode == 0
    assert f"(reference_c.md) {BOTH}" in repo.read("memory/MEMORY.md")


def test_other_lines_are_quoted(repo):
    output = repo.write(memory("a", body=f"{BOTH}\n\nSee [[missing]].")).run("check").stdout
    assert "8 | See [[missing]]." in output
    assert "`missing`" in output


def test_help_still_names_the_command_to_run(repo):
    findings = repo.write(memory("a", f"owner: {BOTH}")).json("check", "--select", "missing-registry")[
        "findings"
    ]
    assert [one["help"].split(" writes")[0] for one in findings] == ["`memlint init`"]


def test_a_secret_in_a_comment_causes_no_other_finding(repo):
    fields = (f"name: a # {TOKEN}", "description: d", f"type: reference # {TOKEN}", f"owner: ada # {TOKEN}")
    repo.write(page("memory/reference_a.md", *fields), memory("b", "depends-on: [a]"))
    repo.write({"memory/registries/owners.md": "- ada: Ada\n"})
    assert repo.findings() == [f"secret reference_a.md:{line}" for line in (2, 4, 5)]


def test_a_secret_in_a_registry_is_no_value(repo):
    repo.write({"memory/registries/owners.md": f"- ada: @acme/ada\n- {TOKEN}\n- {HALF}: {KEY_ID} @{HALF}\n"})
    repo.write(memory("a", "owner: ada"), memory("b", f"owner: {HALF[:-1]}"))
    compiling = ("schema", "compile", "governed", "--to", "json-schema")
    for command in (("check", "memory/reference_a.md"), compiling, ("codeowners",)):
        done = repo.run(*command)
        assert done.returncode == 0 and not any(one in done.stdout + done.stderr for one in PRIVATE)
    assert '"ada"' in repo.run(*compiling).stdout
    assert HALF not in repo.run("check", "memory/reference_b.md").stdout
