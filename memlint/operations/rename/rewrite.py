"""Rewriting the references that a move or a rename has broken."""

import re
from collections.abc import Iterator, Mapping

from memlint.operations.draft import Draft
from memlint.operations.indexing import mention_edits, overflows
from memlint.operations.rename.broken import BrokenReferences, Comparison
from memlint.operations.rename.link_targets import link_edits, rebased
from memlint.parse.edits import Edit, EditError, edited
from memlint.parse.field_edits import substitute
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.quoting import quoted
from memlint.system.paths import join, parent, relative, shown
from memlint.workspace.workspace import Workspace

# The files at the top of a project that point people and agents to memories.
_GUIDES = ("AGENTS.md", "CLAUDE.md", "README.md")


def follow_references(before: Workspace, draft: Draft, moved: Mapping[str, str]) -> dict[str, str]:
    """`moved` is as for `Comparison`. Gives, by old path, why a change cannot be followed."""
    comparison = Comparison(before, draft.workspace, moved)
    failed: dict[str, str] = {}
    for broken in comparison.broken_references():
        is_index = broken.document.index is not None
        mentions = dict(comparison.mentions(broken.view.store.path)) if is_index else {}
        try:
            _repair(draft, broken, mentions)
        except EditError as error:
            # An index that has no link to mend is no reason to give up.
            if broken.causes or not is_index:
                causes = (broken.causes or {broken.old_path}) & moved.keys() or moved
                failed |= dict.fromkeys(causes, f"{shown(broken.old_path)} would have to change, and {error}")
    return failed


def stale_guides(draft: Draft) -> Iterator[tuple[str, str]]:
    """Each guide that gives the old path of a moved file, with that path. Only stores are written to."""
    if moved := [change.path for change in draft.changes if change.destination]:
        workspace = draft.workspace
        for guide in (join(workspace.root, name) for name in _GUIDES):
            given = set(re.findall(r"[\w./-]+", workspace.text(guide)))
            given = {path.removeprefix("./").strip("/").rstrip(".") for path in given}
            yield from ((guide, path) for path in moved if relative(path, workspace.root) in given)


def _repair(draft: Draft, broken: BrokenReferences, mentions: Mapping[str, str]) -> None:
    document = broken.document
    text = draft.text(broken.view, document)
    frontmatter = read_frontmatter(text)
    edits = [edit for link, to in broken.links for edit in link_edits(text, link, _spelled(link.target, to))]
    if broken.values:
        edits += substitute(text, frontmatter, [(old, _spelled(old.text, to)) for old, to in broken.values])
    if mentions:
        taken = {edit.start for edit in edits}
        edits += [edit for edit in mention_edits(text, document, mentions) if edit.start not in taken]
    edits += _rebasing(broken, text, frontmatter.body_start if frontmatter else 0)
    repaired = edited(text, frontmatter, edits)
    if document is broken.view.index and overflows(broken.view, repaired):
        raise EditError("that would take it past its limit")
    draft.put(broken.view.store.path_of(document), repaired)


def _rebasing(broken: BrokenReferences, text: str, body_start: int) -> Iterator[Edit]:
    """For a file that changes folders: its links to what is not Markdown, is missing, or is not checked."""
    store = broken.view.store
    old_folder, folder = parent(broken.old_path), parent(store.path_of(broken.document))
    if old_folder != folder:
        for link in broken.dangling + read_markdown(text, body_start).other_links:
            if target := rebased(link, store.root, old_folder, folder):
                yield from link_edits(text, link, target)


def _spelled(old: str, new: str | None) -> str:
    if new is None:
        raise EditError(f"its reference to {quoted(old)} could not be kept")
    return new
