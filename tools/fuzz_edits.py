"""Fuzz targets that change a text. Each takes bytes, and raises if something that must hold does not."""

from collections import Counter
from contextlib import suppress

from fuzz_stores import changed
from pygls.workspace import PositionCodec

from memlint.api import lint
from memlint.findings.run_rules import run_rules
from memlint.findings.selection import Selection
from memlint.model.errors import MemlintError
from memlint.operations.draft import Draft
from memlint.operations.fix.plan import plan_fixes
from memlint.operations.index.split import split_index
from memlint.parse.edits import EditError
from memlint.parse.field_edits import set_fields
from memlint.parse.list_edits import with_item, without_items
from memlint.server.edits import _differences
from memlint.server.lines import Lines
from memlint.server.suppressing import suppressing

_STORES = ("memory", "notes/memory", "cards", "schemas/memory")


def store(data):
    """Run the whole pipeline, with `data` as one more file in an example store."""
    with suppress(MemlintError):
        workspace = changed(_STORES[len(data) % len(_STORES)], {"project_fuzzed.md": data})
        lint(workspace)
        plan_fixes(workspace, unsafe=True)


def split(data):
    """Split an index. No line is lost, and every memory that it led to is still reached."""
    workspace = changed("memory", {"MEMORY.md": data})
    draft = Draft(workspace)
    try:
        split_index(draft, workspace.checked_views[0])
    except EditError:
        return
    if draft.changes:
        assert not _lines(data) - sum((_lines(one.after) for one in draft.changes), Counter())
        assert not draft.workspace.checked_views[0].indexing.to_add


def fields(data):
    """Edit a text's fields. Each edit checks its own result, and may decline."""
    text = data.decode(errors="replace")
    for edit in (
        lambda: set_fields(text, {"owner": "a: b", "keywords": ["x", "y"], "version": 2}, nested=True),
        lambda: with_item(text, "depends-on", "roadmap", nested=True),
        lambda: without_items(text, "depends-on", {"feed-formats", "a"}, nested=True),
    ):
        with suppress(EditError):
            edit()


def server(data):
    """Turn the first half of a text into the second as an editor would, and silence each finding."""
    text = data.decode(errors="replace").replace("\ufeff", "")
    before, after = text[: len(text) // 2], text[len(text) // 2 :]
    lines, edited = Lines(before, PositionCodec(("utf-8", "utf-16", "utf-32")[len(data) % 3])), before
    for span, new in reversed(list(_differences(before, after))):
        place = lines.range(span)
        edited = edited[: lines.offset(place.start)] + new + edited[lines.offset(place.end) :]
    assert edited == after
    workspace = changed("memory", {"project_roadmap.md": text})
    for _, document, fault in run_rules(workspace, Selection()):
        if document.path == "project_roadmap.md":
            for whole_file in (False, True):
                suppressing(text, document, fault, whole_file=whole_file)


def _lines(data):
    return Counter(line for line in data.decode("utf-8-sig").replace("\r", "\n").split("\n") if line.strip())
