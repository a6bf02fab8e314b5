"""What the cursor stands on: its description, its file, what refers to it, and another name for it."""

import posixpath
from collections.abc import Iterator
from functools import cache

from lsprotocol import types as lsp
from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.syntax import WHOLE_FILE, Span
from memlint.operations.move import plan_move
from memlint.operations.rename.plan import Relocated
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.links import is_markdown
from memlint.parse.quoting import counted, markdown_text
from memlint.server.diagnostics import safe
from memlint.server.editor import Editor, OpenFile
from memlint.server.fields import fields_of
from memlint.system.paths import join, parent, relative


class Pointed(Struct, frozen=True):
    """A place that names a file."""

    span: Span
    # Several where the link is ambiguous.
    paths: list[str]


def pointed_at(file: OpenFile, offset: int) -> Pointed | None:
    """Find the reference at an offset. A memory's own name and title refer to itself."""
    document = file.document
    own = [Pointed(one.span, [file.path]) for one in (document.name, document.title) if one and one.end]
    places = [*_references(file.view, document), *own]
    found = [one for one in places if one.paths and one.span[0] <= offset <= one.span[1]]
    # Of two that touch, the cursor is on the later.
    return max(found, key=lambda one: one.span[0], default=None)


def hover(file: OpenFile, offset: int) -> lsp.Hover | None:
    if pointed := pointed_at(file, offset):
        found = filter(None, map(file.workspace.find, pointed.paths))
        span, text = pointed.span, "\n\n---\n\n".join(_summary(*one) for one in found)
    else:
        span, text = _about_key(file, offset)
    if not text:
        return None
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), file.lines.range(span))


def definitions(editor: Editor, file: OpenFile, offset: int) -> list[lsp.Location]:
    pointed = pointed_at(file, offset)
    paths = filter(file.workspace.tree.is_file, pointed.paths if pointed else ())
    return [_declaration(editor, file, path) for path in paths]


def references(editor: Editor, file: OpenFile, offset: int, *, with_own_name: bool) -> list[lsp.Location]:
    """List what refers to the file that the cursor names, or else to the file that it is in."""
    pointed = pointed_at(file, offset)
    target = pointed.paths[0] if pointed else file.path
    lines_of = cache(lambda path: editor.lines(path, file.workspace))
    found = [_declaration(editor, file, target)] if with_own_name else []
    for view in file.workspace.record_of:
        for document in view.store.documents:
            for one in _references(view, document):
                if target in one.paths:
                    path = view.store.path_of(document)
                    found.append(lsp.Location(editor.uri(path), lines_of(path).range(one.span)))
    return found


def old_name(file: OpenFile, offset: int) -> lsp.PrepareRenamePlaceholder:
    """Offer the memory's name where the cursor is on that, and otherwise the name of its file."""
    span, view, document = _to_rename(file, offset)
    written = file.lines.text[slice(*span)]
    by_name = view.store.policy.name_field and document.name and document.name.text in written
    name = document.label if by_name and document.file_name not in written else document.file_name
    return lsp.PrepareRenamePlaceholder(file.lines.range(span), safe(name))


def rename(file: OpenFile, offset: int, name: str) -> Relocated:
    """Plan what `mv` would do. A name that ends in `.md` is the file's."""
    _, view, document = _to_rename(file, offset)
    path = view.store.path_of(document)
    if view.store.policy.name_field and document.role == "memory" and not is_markdown(name):
        return plan_move(file.workspace, path, path, name)
    destination = join(parent(path), name if is_markdown(name) else f"{name}.md")
    return plan_move(file.workspace, path, posixpath.normpath(destination))


def _to_rename(file: OpenFile, offset: int) -> tuple[Span, StoreView, Document]:
    pointed = pointed_at(file, offset)
    if pointed is None or len(pointed.paths) > 1 or not (found := file.workspace.find(pointed.paths[0])):
        raise MemlintError("to rename a memory, put the cursor on its name or on a reference to it")
    return pointed.span, *found


def _references(view: StoreView, document: Document) -> Iterator[Pointed]:
    for name in (*document.depends_on, *document.supersedes):
        if target := view.resolver.dependency(name.text):
            yield Pointed(name.span, [view.store.path_of(target)])
    found = [(one.span, view.resolver.file(document.path, one.text)) for one in document.imports]
    links = (*document.links, *document.other_links)
    found += [(link.span, view.resolve(document, link)) for link in links if link.target]
    for span, one in found:
        candidates = [one.store.path_of(candidate) for candidate in one.candidates] if one.store else []
        yield Pointed(span, [one.path] if one.path else candidates)


def _declaration(editor: Editor, file: OpenFile, path: str) -> lsp.Location:
    found = file.workspace.find(path)
    span = found[1].name.span if found and found[1].name else WHOLE_FILE
    return lsp.Location(editor.uri(path), editor.lines(path, file.workspace).range(span))


def _summary(view: StoreView, document: Document) -> str:
    facts = [document.type, f"owner {document.owner.text}" if document.owner else None]
    freshness = view.freshness(document)
    if freshness.age is not None:
        age = f"{counted(freshness.age, 'day')} since {freshness.basis}"
        facts.append(f"stale, {age}" if document.path in view.stale else age)
    facts.append(relative(view.store.path_of(document), view.store.root))
    title = document.title.text if document.title else document.label
    title, *rest = (
        markdown_text(safe(one)) for one in (title, document.description, " · ".join(filter(None, facts)))
    )
    return "\n\n".join([f"**{title}**", *filter(None, rest)])


def _about_key(file: OpenFile, offset: int) -> tuple[Span, str]:
    frontmatter = read_frontmatter(file.lines.text)
    nodes = list(frontmatter.fields.items()) if frontmatter else []
    nodes += [
        inner
        for key, node in nodes
        if key == "metadata" and isinstance(node.value, dict)
        for inner in node.value.items()
    ]
    for key, node in nodes:
        if node.key_start <= offset <= node.key_end and (field := fields_of(file).get(key)):
            return node.key_span, markdown_text(safe(field.description or ""))
    return WHOLE_FILE, ""
