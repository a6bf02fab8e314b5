"""Turning the fixes that change one file's text into edits of that file."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.finding import Finding
from memlint.model.fix import AddFrontmatter, DropEntry, Fix, Quote, Relink, Replace, SetValue, Unescape
from memlint.model.syntax import Span, Text
from memlint.operations.draft import Draft
from memlint.operations.rename.link_targets import link_edits, path_to
from memlint.parse.edits import Edit, EditError, edited, line_end
from memlint.parse.field_edits import new_frontmatter, substitute
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.quoting import yaml_quoted
from memlint.parse.secrets import MASK
from memlint.system.paths import join, parent
from memlint.workspace.workspace import Workspace

# A finding that was acted on, with the reason if its fix was not made.
Attempt = tuple[Finding, str | None]
# The same for one file's findings, by their place in its list.
_Outcome = dict[int, str | None]


def fix_files(draft: Draft, findings: Sequence[Finding]) -> Iterator[Attempt]:
    """Make the fixes. One that overlaps an earlier one is left out, to be checked again."""
    by_path = {path: list(of_file) for path, of_file in groupby(findings, key=lambda finding: finding.file)}
    outcomes = draft.edit_each(by_path, partial(_fix_file, draft, draft.workspace), _Outcome)
    for of_file, outcome in zip(by_path.values(), outcomes, strict=True):
        yield from ((of_file[at], reason) for at, reason in outcome.items())


def _fix_file(draft: Draft, workspace: Workspace, findings: Sequence[Finding]) -> _Outcome:
    first = findings[0]
    found = workspace.find(first.file)
    assert found
    try:
        text = draft.text(*found)
    except EditError as error:
        return dict.fromkeys(range(len(findings)), str(error))
    frontmatter = read_frontmatter(text)
    outcome: _Outcome = {}
    proposed = {}
    for at, finding in enumerate(findings):
        try:
            proposed[at] = [
                one for edit in finding.edits for one in _edits(*found, finding, edit, text, frontmatter)
            ]
        except EditError as error:
            outcome[at] = str(error)

    # If they fail together, one at a time shows which is to blame.
    for batch in [list(_apart(proposed)), *([at] for at in proposed)]:
        try:
            draft.put(first.file, edited(text, frontmatter, [edit for at in batch for edit in proposed[at]]))
        except EditError as error:
            if len(batch) == 1:
                outcome[batch[0]] = str(error)
        else:
            return outcome | dict.fromkeys(batch)
    return outcome


def _apart(proposed: dict[int, list[Edit]]) -> Iterator[int]:
    done = 0
    for at, edits in sorted(proposed.items(), key=lambda one: min(edit.start for edit in one[1])):
        if all(edit.start >= done for edit in edits):
            done = max(edit.end for edit in edits)
            yield at


def _edits(
    view: StoreView,
    document: Document,
    finding: Finding,
    edit: Fix,
    text: str,
    frontmatter: Frontmatter | None,
) -> list[Edit]:
    edits = []
    match edit:
        case Replace(span, replacement, adds):
            edits = [Edit(*span, replacement, adds=adds)]
        case SetValue(span, value):
            if MASK in value and MASK not in text[span[0] : span[1]]:
                raise EditError("the new value holds a secret")
            edits = substitute(text, frontmatter, [(Text(finding.subject, *span), value)])
        case Quote() if frontmatter:
            # The rule's own values come from the masked text.
            edits = [Edit(*one.span, yaml_quoted(one.text), one.text) for one in frontmatter.repairs]
        case Unescape(characters):
            newline = line_end(text)
            edits = [Edit(*one.span, one.text.replace("\n", newline)) for one in characters]
        case AddFrontmatter(fields):
            edits = [Edit(0, 0, new_frontmatter(fields, line_end(text)))]
        case Relink(span, path):
            link = next(link for link in (*document.links, *document.other_links) if link.span == span)
            target = path_to(posixpath.normpath(join(view.store.path, path)), parent(finding.file), link)
            edits = list(link_edits(text, link, path if link.wiki else target))
        case DropEntry(line, span):
            edits = [Edit(*line, _words_of_entry(text, line, span))]
    if not edits:
        raise EditError("the fix does not fit the file's text")
    return edits


def _words_of_entry(text: str, line: Span, link: Span) -> str:
    """Turn an entry into a comment, or into nothing if it is only a link."""
    entry, rest = text[slice(*line)], text[link[1] : line[1]]
    if not re.search(r"[^\W_]", rest):
        return ""
    if "-->" in entry or "<!--" in entry:
        raise EditError("its line has a comment, so its words cannot be kept in one")
    indent, ending = entry[: len(entry) - len(entry.lstrip())], entry[len(entry.rstrip()) :]
    label = text[link[0] + 1 : text.rfind("]", *link)]
    return f"{indent}<!-- {label}{rest.lstrip('*_').rstrip()} -->{ending}"
