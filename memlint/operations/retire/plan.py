"""Planning a memory's retirement: its file goes, and no reference is left dangling."""

import os
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.dependencies import DEPENDING
from memlint.analysis.links import Resolution
from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.operations.draft import Draft
from memlint.operations.indexing import overflows
from memlint.operations.named import find_document
from memlint.operations.rename.link_targets import IMPORT, URL, new_target, schema_value
from memlint.operations.rename.plan import symlink_ends
from memlint.operations.rename.references import Mention, Reference
from memlint.operations.rename.search import RETIRED_FOLDER
from memlint.operations.retire.referrers import Referrer, find_referrers
from memlint.operations.retire.unlink import entry_line, label_edits, redirect_edits
from memlint.parse.edits import Edit, EditError, edited
from memlint.parse.field_edits import substitute
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.list_edits import with_item, without_items
from memlint.parse.quoting import listing, quoted
from memlint.parse.secrets import MASK
from memlint.parse.source import line_number
from memlint.system.paths import parent, relative, shown
from memlint.workspace.workspace import Workspace


class Retirement(Struct):
    draft: Draft
    # Where the file is kept. None if it is deleted, because git's last commit has it.
    kept_at: str | None
    # What still names the memory, and cannot be rewritten.
    mentions: list[Mention]
    # The places that could not be searched.
    gaps: list[str] = []


def plan_retire(
    workspace: Workspace, view: StoreView, memory: Document, successor: Document | None = None
) -> Retirement:
    """Plan to remove `memory`, or raise `MemlintError`. `successor` is of the same store."""
    path = view.store.path_of(memory)
    plan = Retirement(Draft(workspace), None, [])
    plan.draft.together = True
    try:
        if path in symlink_ends(workspace):
            raise EditError("it is a symlink, or a symlink leads to it")
        plan.draft.text(view, memory)
        referrers, plan.gaps = find_referrers(workspace, view, memory)
        if successor:
            _check_successor(view, memory, successor)
        else:
            _check_unneeded(referrers)
        _Rewriter(workspace, plan, view, memory, successor).rewrite_all(referrers)
    except EditError as error:
        raise MemlintError(f"cannot retire {shown(path)}: {error}") from None
    repository = view.repository
    if repository and repository.has_committed(relative(path, repository.root), workspace.tree.read(path)):
        plan.draft.delete(path)
    else:
        stem = f"{view.store.path}/{RETIRED_FOLDER}/{memory.path[:-3]}"
        places = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        plan.kept_at = next(place for place in places if not os.path.lexists(place))
        plan.draft.move(path, plan.kept_at)
    return plan


def _check_unneeded(referrers: dict[str, Referrer]) -> None:
    dependents = [
        shown(path)
        for path, one in referrers.items()
        if one.depends_on or one.schema or any(link.link.kind in (IMPORT, *DEPENDING) for link in one.links)
    ]
    if dependents:
        verb = "depends" if len(dependents) == 1 else "depend"
        raise EditError(
            f"{listing(dependents, most=5)} {verb} on it; name a successor with --into, or edit that first"
        )


def _check_successor(view: StoreView, memory: Document, successor: Document) -> None:
    if successor is memory:
        raise EditError("it cannot be its own successor")
    if MASK in memory.label + successor.label:
        raise EditError("its name or its successor's holds a secret")
    if any(view.resolver.dependency(one.text) is not memory for one in successor.depends_on):
        others = [
            path for path in view.dependencies.dependents.get(memory.path, ()) if path != successor.path
        ]
        if others and successor.path in dict(view.dependencies.all_dependents(others)):
            raise EditError(
                f"{quoted(successor.label)} depends on one of its dependents, which would form a cycle"
            )


class _Rewriter:
    def __init__(
        self,
        workspace: Workspace,
        plan: Retirement,
        view: StoreView,
        memory: Document,
        successor: Document | None,
    ) -> None:
        self._workspace, self._plan, self._view = workspace, plan, view
        self._memory, self._successor = memory, successor
        self._nested = DIALECTS[view.store.dialect].nests

    def rewrite_all(self, referrers: dict[str, Referrer]) -> None:
        if self._successor:
            referrers.setdefault(self._view.store.path_of(self._successor), Referrer())
        for path, referrer in referrers.items():
            member = find_document(self._workspace, path)
            document = member[1] if member else None
            is_edited = referrer.links or referrer.depends_on or referrer.schema
            if not (is_edited or (document and (document.index or document is self._successor))):
                self._plan.mentions += referrer.mentions
                continue
            try:
                text = self._plan.draft.text(*member) if member else self._plan.draft.file_text(path)
                text = self._rewritten(path, text, document, referrer)
                if member and document is member[0].index and overflows(member[0], text):
                    raise EditError("that would take it past its limit")
                self._plan.draft.put(path, text)
            except EditError as error:
                raise EditError(f"{shown(path)} would have to change, and {error}") from None

    def _rewritten(self, path: str, text: str, document: Document | None, referrer: Referrer) -> str:
        # The successor's own references to the memory have nowhere to go.
        heir = None if document is self._successor else self._successor
        entries = self._entries(text, document, referrer) if document and document.index else []
        edits = list(entries)
        mentions = list(referrer.mentions)
        for reference in referrer.links:
            link = reference.link
            if any(entry.touches(link.span) for entry in entries):
                continue
            if heir:
                target = self._target(path, reference, heir)
                edits += redirect_edits(
                    text, link, target, self._workspace.text(self._view.store.path_of(heir))
                )
            elif link.kind in (IMPORT, URL):
                mentions.append(
                    Mention(
                        path,
                        line_number(text, link.start),
                        link.start,
                        self._view.store.path_of(self._memory),
                    )
                )
            else:
                edits += label_edits(text, link)
        self._plan.mentions += [
            replace(one, line=one.line - sum(entry.end <= one.offset for entry in entries))
            for one in sorted(mentions)
            if not any(edit.start <= one.offset < edit.end for edit in edits)
        ]

        frontmatter = read_frontmatter(text)
        values = (
            [schema_value(referrer.schema.source, self._target(path, referrer.schema, heir))]
            if heir and referrer.schema
            else []
        )
        find = self._view.resolver.dependency
        # A dependency passes to the successor, unless that is there already.
        passes = heir and document and not any(find(one.text) is heir for one in document.depends_on)
        if heir and passes:
            values += [
                (one, heir.label if find(heir.label) is heir else heir.path) for one in referrer.depends_on
            ]
        edits += substitute(text, frontmatter, [(old, str(new)) for old, new in values]) if values else []
        text = edited(text, frontmatter, edits)
        if referrer.depends_on and not passes:
            text = without_items(
                text, "depends-on", {one.text for one in referrer.depends_on}, nested=self._nested
            )
        if document and document is self._successor:
            if frontmatter is None and DIALECTS[self._view.store.dialect].schema:
                raise EditError("it has no frontmatter")
            text = with_item(text, "supersedes", self._memory.label, nested=self._nested)
        return text

    def _entries(self, text: str, index: Document, referrer: Referrer) -> list[Edit]:
        """Delete the memory's lines from an index. A successor that has none inherits the link."""
        starts = [one.offset for one in referrer.mentions]
        if self._successor is None or self._successor not in self._view.indexing.unindexed:
            starts += [one.link.start for one in referrer.links]
        return [Edit(*line, "") for at in starts if (line := entry_line(text, index, at))]

    def _target(self, path: str, reference: Reference, heir: Document) -> str:
        store = self._view.store
        now = Resolution(store.path_of(heir), heir, store)
        target = new_target(
            reference.view, reference.source, reference.link, parent(path), reference.resolution, now
        )
        if target is None:
            raise EditError(f"its reference to {quoted(reference.link.target)} could not be kept")
        return target
