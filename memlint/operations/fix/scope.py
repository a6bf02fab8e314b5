"""Which findings a run fixes: those that it would report, provided that the files on disk have them too."""

from collections import Counter

from msgspec import Struct

from memlint.findings.ratchet import Known, without_known
from memlint.findings.run_rules import StoreFault, run_rules
from memlint.findings.selection import Selection
from memlint.operations.draft import Draft
from memlint.system.paths import join, relative
from memlint.system.tree import Tree
from memlint.workspace.workspace import Workspace

# What stays of a fault when its file is edited or moved: the path on disk, the rule and the subject.
Key = tuple[str, str, str]


class Scope(Struct, frozen=True):
    # What is checked, and the same stores as they are on disk. They differ under `--tracked`.
    checked: Workspace
    on_disk: Workspace
    # The faults on disk that the check does not report.
    unreported: set[Key]

    def includes(self, key: Key) -> bool:
        return key not in self.unreported and (
            self.checked is self.on_disk or self.checked.tree.is_file(key[0])
        )


def scope_of(workspace: Workspace, selection: Selection | None, known: Known | None) -> Scope:
    on_disk = _on_disk(workspace) if workspace.tree.is_restricted else workspace
    if on_disk is workspace and not known:
        return Scope(workspace, on_disk, set())
    faults = run_rules(workspace, selection)
    reported = without_known(workspace, faults, known) if known else faults
    every = faults if on_disk is workspace else run_rules(on_disk, selection)
    return Scope(workspace, on_disk, set(map(_key, every)) - set(map(_key, reported)))


def known_after_moves(known: Known, draft: Draft) -> Known:
    """Give the known findings of the files that the draft moves, under their new paths."""
    root = draft.workspace.root
    moved = {
        relative(one.path, root): relative(one.destination, root) for one in draft.changes if one.destination
    }
    return Counter(
        {
            (moved[path], rule, subject): count
            for (path, rule, subject), count in known.items()
            if path in moved
        }
    )


def _on_disk(workspace: Workspace) -> Workspace:
    staged = [project.repository for project in workspace.projects if project.repository]
    differing = {
        join(one.root, path) for top in staged for one in (top, *top.submodules()) for path in one.not_on_disk
    }
    after = workspace.seen_through(
        Tree(), differing, repositories={one.root: one.work_tree for one in staged}
    )
    return after.compared_with(record.store.previous for record in workspace.records)


def _key(one: StoreFault) -> Key:
    view, document, fault = one
    return view.store.path_of(document), fault.rule, fault.subject
