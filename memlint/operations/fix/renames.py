"""The fixes that give a memory another name or file name."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.finding import Finding
from memlint.model.fix import Move, Rename
from memlint.operations.draft import Draft
from memlint.operations.rename.plan import Relocation, relocate, why_mentioned
from memlint.parse.quoting import quoted
from memlint.parse.secrets import mask
from memlint.system.paths import join, parent, printable
from memlint.workspace.workspace import Workspace


def rename_all(draft: Draft, findings: Sequence[Finding]) -> tuple[Draft, dict[str, str]]:
    """Give the draft with the renames that can be made, and by path why the others cannot."""
    wanted, refused = {}, {}
    dead_entries: dict[StoreView, set[str]] = {}
    names = Counter(
        (view, one.name.text) for view in draft.workspace.all_views for one in view.memories if one.name
    )
    for finding in findings:
        (edit,), relocation = finding.edits, _relocation(draft.workspace, finding)
        view, memory = relocation.view, relocation.document
        if isinstance(edit, Rename):
            reason = why_spoken_for(view, memory, edit.name)
        else:
            assert isinstance(edit, Move)
            reason = why_spoken_for(view, memory, edit.file_name, edit.file_name[:-3])
            if view not in dead_entries:
                dead_entries[view] = set(_dead_entries(view))
            if relocation.destination in dead_entries[view] and view.is_indexed(memory):
                reason = f"the index has an entry for it, and another for {quoted(edit.file_name)}"
            if names[view, memory.label] > 1:
                reason = "another memory has its name, and the order of their paths decides which is meant"
        if reason:
            refused[finding.file] = reason
        else:
            wanted[finding.file] = relocation
    if not wanted:
        return draft, refused
    done = relocate(draft, wanted)
    return done.draft, refused | done.refused


def without_blocked_renames(workspace: Workspace, findings: Sequence[Finding]) -> list[Finding]:
    """Take the fix from each finding whose rename a mention would stop, and say so in its help."""
    blocked = {}
    for kind in (Rename, Move):
        asked = {one.file: one for one in findings if one.fix and isinstance(one.edits[0], kind)}
        wanted = {path: _relocation(workspace, one) for path, one in asked.items()}
        for path, reason in why_mentioned(workspace, wanted).items() if wanted else ():
            help = "; ".join(filter(None, (asked[path].help, f"use `memlint mv`, since {reason}")))
            blocked[id(asked[path])] = replace(asked[path], fix=None, help=mask(printable(help)))
    return [blocked.get(id(one), one) for one in findings]


def _relocation(workspace: Workspace, finding: Finding) -> Relocation:
    (edit,), member = finding.edits, workspace.find(finding.file)
    assert member
    if isinstance(edit, Rename):
        return Relocation(*member, name=edit.name)
    assert isinstance(edit, Move)
    return Relocation(*member, destination=join(parent(finding.file), edit.file_name))


def why_spoken_for(view: StoreView, memory: Document, *names: str) -> str | None:
    """Say why a memory must not take one of these names, which references give to another."""
    for name in names:
        if view.resolver.dependency(name) is memory:
            continue
        if claims := view.dependencies.successors.get(name):
            return f"{quoted(name)} is the name of a memory that {claims[0].source.path} supersedes"
        if any(one.text == name for one in memory.depends_on):
            return f"{quoted(name)} is the name of a memory that it depends on"
    return None


def _dead_entries(view: StoreView) -> Iterator[str]:
    for document, link, _ in view.unresolved:
        if document.index:
            yield posixpath.normpath(join(parent(view.store.path_of(document)), link.target))
