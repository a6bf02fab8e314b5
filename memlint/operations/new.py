"""Making a memory that passes the check, and its line in the index."""

import os
import re

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.indexing import FULL
from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.dialects.fields import field_schema
from memlint.dialects.outline import Request
from memlint.findings.run_rules import run_rules
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.operations.draft import Draft
from memlint.operations.fields import typed_value
from memlint.operations.indexing import add_entries
from memlint.operations.named import find_document
from memlint.parse.edits import EditError
from memlint.parse.field_edits import new_frontmatter
from memlint.parse.names import nfc, words
from memlint.parse.quoting import quoted
from memlint.system.paths import join, shown, within
from memlint.workspace.workspace import Workspace


class NewMemory(Struct):
    draft: Draft
    path: str
    # Why the index does not list it.
    unindexed: str | None = None


def compose(workspace: Workspace, request: Request) -> tuple[str, str]:
    """The new file's path and text."""
    view, folder = _place(workspace)
    if re.search(r"[/\\]", request.type + request.topic):
        raise MemlintError("a type or a topic is no path: choose the folder with --store")
    for what, text in (("type", request.type), ("topic", request.topic)):
        if not words(text) or not text.isprintable():
            raise MemlintError(f"the {what} must be one line with a letter or a digit in it")
    if not request.description.strip():
        raise MemlintError("--description is empty")
    types = field_schema(DIALECTS[view.store.dialect].schema, workspace.settings(view).types).types
    spelled = (kind for kind in types if kind.casefold() == request.type.casefold())
    request = request if request.type in types else replace(request, type=next(spelled, request.type))
    outline = DIALECTS[view.store.dialect].outline(request, workspace.today)
    fields = outline.fields | {key: typed_value(key, value) for key, value in request.fields.items()}
    body = outline.body if request.body is None else request.body
    return join(folder, outline.file_name), f"{new_frontmatter(fields)}\n{body.strip()}\n"


def plan_new(workspace: Workspace, path: str, text: str) -> NewMemory:
    if os.path.lexists(path):
        raise MemlintError(f"{shown(path)} already exists")
    before = _place(workspace)[0]
    draft = Draft(workspace)
    draft.create(path, text)
    found = find_document(draft.workspace, path)
    if found is None or found[1].role != "memory":
        raise MemlintError(f"{shown(path)} would not count as a memory: choose another topic or folder")
    view, document = found
    if document.name and (holder := before.resolver.lookups.by_name.get(nfc(document.name.text))):
        raise MemlintError(
            f"the name {quoted(document.label)} belongs to {shown(before.store.path_of(holder))}"
        )
    # Notes link by title, and a second holder would make every such link ambiguous.
    title = document.title.text if document.title and "title" in view.store.policy.lookups else None
    if title and (holders := before.resolver.lookups.title(nfc(title))):
        raise MemlintError(f"the title {quoted(title)} belongs to {shown(before.store.path_of(holders[0]))}")
    _check_valid(draft.workspace, path)
    unindexed = _add_to_index(draft, view, document)
    draft.together = len(draft.changes) > 1
    return NewMemory(draft, path, unindexed)


def _place(workspace: Workspace) -> tuple[StoreView, str]:
    """The store, and the folder in it."""
    target = workspace.targets[0]
    if not os.path.isdir(target):
        raise MemlintError(f"{shown(target)} is not a folder")
    if around := [view for view in workspace.views if within(target, view.store.path)]:
        return around[-1], target
    if len(workspace.views) != 1:
        stores = ", ".join(shown(store.path) for store in workspace.stores) or "none is here"
        raise MemlintError(f"choose a store with --store: {stores}")
    return workspace.views[0], workspace.views[0].store.path


def _check_valid(after: Workspace, path: str) -> None:
    errors = [fault for _, _, fault in run_rules(after.asking([path])) if fault.severity == "error"]
    if errors:
        lines = (f"\n  {one.rule}: {one.message}" + (f"; {one.help}" if one.help else "") for one in errors)
        raise MemlintError(f"{shown(path)} would not pass the check, so it was not written:{''.join(lines)}")


def _add_to_index(draft: Draft, view: StoreView, document: Document) -> str | None:
    """List the memory in the index, or say why that cannot be done."""
    dialect = DIALECTS[view.store.dialect]
    # A store whose dialect needs no index may have chosen to do without.
    if view.index is None and not (
        dialect.has_index and ("missing-index" in dialect.rules or len(view.memories) == 1)
    ):
        return None
    try:
        # Nearly full is better than a memory that the agent never hears of.
        return None if add_entries(draft, view, [document], share=1) else FULL
    except EditError as error:
        return str(error)
