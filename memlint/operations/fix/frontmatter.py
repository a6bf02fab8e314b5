"""Giving files their first frontmatter, each with a name that no other memory has."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.finding import Finding
from memlint.model.fix import AddFrontmatter
from memlint.operations.draft import Draft
from memlint.operations.fix.renames import why_spoken_for
from memlint.operations.fix.text_edits import Attempt, fix_files
from memlint.parse.names import kebab_case
from memlint.parse.quoting import quoted


def add_frontmatter(draft: Draft, findings: Sequence[Finding]) -> Iterator[Attempt]:
    """Make the fixes. Files of one name, such as `x/NOTES.md` and `y/NOTES.md`, are named by their paths."""
    proposals = []
    for finding in findings:
        (edit,), member = finding.edits, draft.workspace.find(finding.file)
        assert member and isinstance(edit, AddFrontmatter)
        proposals.append((finding, *member, edit.fields))
    wanted = Counter((view, fields.get("name")) for _, view, _, fields in proposals)
    given = set()
    ready = {}
    for finding, view, document, fields in proposals:
        if name := fields.get("name"):
            taken = view.resolver.lookups.by_name
            name = _name_in_use(view, document) or name
            if name in taken or wanted[view, name] > 1:
                name = kebab_case(document.path[:-3])
            if name in taken or (view, name) in given:
                yield finding, f"another memory has the name {quoted(name)}"
                continue
            if reason := why_spoken_for(view, document, name):
                yield finding, reason
                continue
            given.add((view, name))
        edits = (AddFrontmatter(fields | ({"name": name} if name else {})),)
        ready[finding.file] = finding, replace(finding, edits=edits)
    for named, reason in fix_files(draft, [named for _, named in ready.values()]):
        yield ready[named.file][0], reason


def _name_in_use(view: StoreView, memory: Document) -> str | None:
    """Find what others call a memory that has no name yet, where that is not its file's name."""
    if memory.path not in view.dependencies.dependents:
        return None
    written = (one.written.text for one in view.dependencies.depends_on if one.target is memory)
    return next((name for name in written if name != memory.stem and name == kebab_case(name)), None)
