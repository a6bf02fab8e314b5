"""Rewriting the references that a move or a rename has broken."""

from collections.abc import Iterator, Mapping

from memlint.operations.draft import Draft
from memlint.operations.indexing import mention_edits, overflows
from memlint.operations.rename.broken import BrokenReferences, Comparison
from memlint.operations.rename.link_targets import link_edits, rebased
from memlint.operations.rename.references import Reference
from memlint.parse.edits import Edit, EditError, edited
from memlint.parse.field_edits import substitute
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.quoting import quoted
from memlint.system.paths import parent, shown
from memlint.workspace.workspace import Workspace


def follow_references(
    before: Workspace, draft: Draft, moved: Mapping[str, str], further: Mapping[str, list[Reference]]
) -> dict[str, str]:
    """Rewrite what has broken. Gives, by old path, why a change cannot be followed.

    `moved` and `further` are as for `Comparison`.
    """
    comparison = Comparison(before, draft.workspace, moved)
    failed: dict[str, str] = {}
    for broken in comparison.broken_references(further):
        member = broken.member
        is_index = member is not None and member[1].index is not None
        mentions = dict(comparison.mentions(member[0].store.path)) if member and is_index else {}
        try:
            _repair(draft, broken, mentions)
        except EditError as error:
            # An index that has no link to fix is no reason to give up.
            if broken.causes or not is_index:
                causes = (broken.causes or {broken.old_path}) & moved.keys() or moved
                failed |= dict.fromkeys(causes, f"{shown(broken.old_path)} would have to change, and {error}")
    return failed


def _repair(draft: Draft, broken: BrokenReferences, mentions: Mapping[str, str]) -> None:
    member = broken.member
    text = draft.text(*member) if member else draft.file_text(broken.path)
    frontmatter = read_frontmatter(text)
    edits = [edit for link, to in broken.links for edit in link_edits(text, link, _spelled(link.target, to))]
    if broken.values:
        edits += substitute(text, frontmatter, [(old, _spelled(old.text, to)) for old, to in broken.values])
    if member and mentions:
        taken = {at for edit in edits for at in range(edit.start, edit.end)}
        edits += [edit for edit in mention_edits(text, member[1], mentions) if edit.start not in taken]
    if member and parent(broken.old_path) != parent(broken.path):
        edits += _rebasing(broken, member[0].store.root, text, frontmatter.body_start if frontmatter else 0)
    repaired = edited(text, frontmatter, edits)
    if member and member[1] is member[0].index and overflows(member[0], repaired):
        raise EditError("that would take it past its limit")
    draft.put(broken.path, repaired)


def _rebasing(broken: BrokenReferences, root: str, text: str, body_start: int) -> Iterator[Edit]:
    """Fix the links of a file that changes folders, to what is not Markdown, missing or not checked."""
    for link in broken.dangling + read_markdown(text, body_start).other_links:
        if link.target and (target := rebased(link, root, parent(broken.old_path), parent(broken.path))):
            yield from link_edits(text, link, target)


def _spelled(old: str, new: str | None) -> str:
    if new is None:
        raise EditError(f"its reference to {quoted(old)} could not be kept")
    return new
