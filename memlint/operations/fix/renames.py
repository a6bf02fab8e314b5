"""The fixes that give a memory another name or file name."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.finding import Finding
from memlint.model.fix import Move, Rename
from memlint.operations.draft import Draft
from memlint.operations.rename.plan import Relocation, relocate
from memlint.parse.quoting import quoted
from memlint.system.paths import join, parent


def rename_all(draft: Draft, findings: Sequence[Finding]) -> tuple[Draft, dict[str, str]]:
    """Give the draft with the renames that can be made, and by path why the others cannot."""
    wanted, refused = {}, {}
    dead_entries: dict[StoreView, set[str]] = {}
    names = Counter(
        (view, one.name.text) for view in draft.workspace.all_views for one in view.memories if one.name
    )
    for finding in findings:
        (edit,), member = finding.edits, draft.workspace.find(finding.file)
        assert member
        view, memory = member
        if isinstance(edit, Rename):
            relocation, reason = (
                Relocation(view, memory, name=edit.name),
                why_spoken_for(view, memory, edit.name),
            )
        else:
            assert isinstance(edit, Move)
            relocation = Relocation(view, memory, destination=join(parent(finding.file), edit.file_name))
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
