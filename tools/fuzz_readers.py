"""Fuzz targets that read a text. Each takes bytes, and raises if something that must hold does not."""

import json
from contextlib import suppress
from itertools import pairwise

from fuzz_stores import changed

from memlint.analysis.citations.lines import Lines
from memlint.api import lint
from memlint.config.files import read_cards_config
from memlint.dialects.dialect import FileSettings
from memlint.dialects.reading import Source
from memlint.model.errors import MemlintError
from memlint.model.settings import IndexLimits
from memlint.model.store import SchemaFile
from memlint.parse.anchors import read_anchors
from memlint.parse.citations import find_citations, split_lines, statements
from memlint.parse.definitions import definition_line, names_in
from memlint.parse.edits import EditError
from memlint.parse.links import target_span
from memlint.parse.memory_url import read_reference
from memlint.parse.records import Passages, is_record
from memlint.parse.registry import read_registry
from memlint.parse.secret_lines import SecretLines
from memlint.parse.secrets import MASK, find_secrets
from memlint.parse.toml_edits import with_settings
from memlint.rules.rule_set import RuleSet
from memlint.schema.readers.load import read_schema
from memlint.schema.writers.targets import TARGETS, compile_schema
from memlint.schema.xmd.advice import style_faults, weak_descriptions
from memlint.schema.xmd.outline import parse_outline
from memlint.workspace.check_files import check_sources


def markdown(data, path, dialects):
    for dialect in dialects:
        (document,) = check_sources(
            [Source.of(path, data)], FileSettings(dialect, index=IndexLimits(5, 200)), RuleSet()
        )
        for link in document.links:
            start, end = target_span(data.decode("utf-8-sig"), link)
            assert link.start <= start <= end <= link.end


def secrets(data):
    text = data.decode(errors="replace")
    found = find_secrets(text)
    assert all(one.span[1] <= following.span[0] for one, following in pairwise(found))
    hidden = SecretLines(text, found).masked()
    assert all(after in (before, MASK) for before, after in zip(text, hidden, strict=True))
    assert hidden.count("\n") == text.count("\n")


def registry(data):
    text = data.decode(errors="replace")
    read_registry(text)
    read_reference(text[:40])


def config(data):
    """Read a configuration, run its house rules, and set a key in it."""
    text = data.decode(errors="replace")
    with suppress(MemlintError):
        read_cards_config("/cards.json", text)
    with suppress(MemlintError):
        workspace = changed("memory", {"../memlint.toml": data})
        lint(workspace)
        with suppress(EditError):
            with_settings(workspace.projects[0].config_file.text, {"baseline": "known.json"})


def house_rule(data):
    """Take the first line as a pattern, the second as a path, and the rest as a memory."""
    pattern, path, text = [*data.decode(errors="replace").split("\n", 2), "", ""][:3]
    pattern, path = (json.dumps(one, ensure_ascii=False) for one in (pattern, path))
    rule = f"id = 'r'\nmessage = 'm'\nmust-not-match = {pattern}\nwhere.path = ['*', {path}]"
    with suppress(MemlintError):
        lint(changed("memory", {"../memlint.toml": f"[[rule]]\n{rule}\n", "user_team_lead.md": text}))


def citations(data):
    text = data.decode(errors="replace")
    passages = Passages(text)
    statements(text), passages.is_withdrawn, is_record(text[:200], text[200:250])
    for one in find_citations(text, passages.start):
        assert passages.start <= one.start < one.end <= len(text)
        assert " " in one.text or text[one.start : one.end] == one.text
        assert one.kind != "line" or split_lines(one.text)[1].lstrip(":#L")[0].isdigit()
        passages.is_present(one.start, one.end), passages.says_gone(one.start, one.end)


def definitions(data):
    """Look for a file's first words in it, and follow the lines of its first half into its second."""
    for path in ("a.py", "package.json", "Makefile"):
        for name in sorted(names_in(path, data))[:10]:
            start = definition_line(path, data, name.decode(errors="replace"))
            assert not start or data[start - 1] == ord("\n")
    old, new = Lines(data[: len(data) // 2]), Lines(data[len(data) // 2 :])
    for index in range(min(len(old.lines), 20)):
        assert (at := new.find(old, index)) is None or new.lines[at] == old.lines[index]
        assert (at := new.find_edited(old, index)) is None or at in range(len(new.lines))


def instructions(data):
    """Check a text as CLAUDE.md and as a rule file, and its first line as that rule's `paths`."""
    paths = json.dumps(data.decode(errors="replace").partition("\n")[0], ensure_ascii=False)
    texts = {
        "CLAUDE.md": data,
        ".claude/rules/a.md": data,
        ".claude/rules/b.md": f"---\npaths: {paths}\n---\n",
    }
    lint(changed("instructions", texts))


def anchors(data):
    read_anchors(data.decode(errors="replace"))


def schema(data):
    text = data.decode(errors="replace")
    outline = parse_outline(text)
    list(style_faults(outline)), list(weak_descriptions(outline))
    with suppress(MemlintError):
        compile_schema(read_schema(SchemaFile("/schema", text)), list(TARGETS)[len(data) % len(TARGETS)])
