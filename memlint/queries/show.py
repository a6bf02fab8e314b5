"""A memory as memlint reads it."""

from typing import Any

from msgspec import Struct

from memlint.analysis.freshness import Status
from memlint.analysis.view import StoreView
from memlint.dialects.file import MemoryFile
from memlint.dialects.reading import Source, read_files
from memlint.model.document import Document, Link
from memlint.model.syntax import Node
from memlint.parse.observations import tags_in
from memlint.parse.secret_lines import WITHHELD, touches, unquoted, without_secret_lines
from memlint.queries.find import find
from memlint.schema.memories.fit import Fit, fit
from memlint.system.paths import shown
from memlint.system.reading import UnreadableError
from memlint.validation.values import items, typed
from memlint.workspace.workspace import Workspace


class ShownObservation(Struct, frozen=True):
    category: str
    content: str
    tags: list[str]
    context: str | None


class ShownRelation(Struct, frozen=True):
    type: str
    # As written.
    target: str
    context: str | None
    resolved: str | None


class ShownFreshness(Struct, frozen=True):
    status: Status
    basis: str | None
    age_days: int | None
    staleness_days: int | None


class Shown(Struct, frozen=True):
    path: str
    name: str
    type: str | None
    fields: dict[str, Any]
    backlinks: list[str]
    observations: list[ShownObservation]
    relations: list[ShownRelation]
    freshness: ShownFreshness
    schema: Fit | None
    # Why the fields cannot be read.
    error: str | None


def show(workspace: Workspace, ref: str) -> list[Shown]:
    matches = find(workspace, ref)
    backlinks = _backlinks(workspace) if matches else {}
    return [_shown(workspace, view, memory, list(backlinks.get(id(memory), ()))) for view, memory in matches]


def _backlinks(workspace: Workspace) -> dict[int, dict[str, None]]:
    """By document, the paths of the memories that link to it, depend on it or supersede it."""
    found: dict[int, dict[str, None]] = {}
    for view in workspace.all_views:
        for memory in view.memories:
            targets = [view.follow(memory, link).document for link in memory.links]
            targets += [view.resolver.dependency(name.text) for name in memory.depends_on + memory.supersedes]
            path = shown(view.store.path_of(memory))
            for target in targets:
                if target is not None and target is not memory:
                    found.setdefault(id(target), {})[path] = None
    return found


def _shown(workspace: Workspace, view: StoreView, memory: Document, backlinks: list[str]) -> Shown:
    path = view.store.path_of(memory)
    file = None
    try:
        if memory.digest:
            (file,) = read_files(
                [Source.of(memory.path, workspace.tree.read(path))], workspace.settings(view)
            )
    except UnreadableError:
        pass
    listed = without_secret_lines(memory)
    age = view.freshness(memory, True)
    unreadable = (
        unquoted(fault, memory.secret_lines).message
        for fault in memory.faults
        if fault.rule in ("unreadable-file", "invalid-frontmatter")
    )
    return Shown(
        shown(path),
        memory.label,
        memory.type,
        _fields(file) if file else {},
        backlinks,
        [
            ShownObservation(one.category, one.content, tags_in(one.content), one.context)
            for one in listed.observations
        ],
        _relations(view, listed, file.text if file else ""),
        ShownFreshness(age.status(), age.basis, age.age, age.limit),
        fit(view, memory),
        next(unreadable, None) if memory.opaque else None,
    )


def _fields(file: MemoryFile) -> dict[str, Any]:
    lines = file.document.secret_lines
    return {
        key: WITHHELD if touches(lines, node.span) else _value(file, key, node)
        for key, node in file.fields.items()
        if key in file.schema.keys or not touches(lines, node.key_span)
    }


def _value(file: MemoryFile, key: str, node: Node) -> Any:
    if key in file.values:
        return file.values[key]
    if key == "tags":
        return [item.bare() for item in items(node)]
    value = typed(node)
    # `1.10` and `010` are text.
    is_exact = isinstance(node.value, str) and str(value).lower() == node.value.lower()
    return value if is_exact and key not in ("title", "permalink", "type") else node.bare()


def _relations(view: StoreView, memory: Document, text: str) -> list[ShownRelation]:
    relations = []
    for kind, names in (("depends-on", memory.depends_on), ("supersedes", memory.supersedes)):
        for name in names:
            target = view.resolver.dependency(name.text)
            resolved = shown(view.store.path_of(target)) if target else None
            relations.append(ShownRelation(kind, name.text, None, resolved))
    for link in memory.links:
        path = view.follow(memory, link).path
        relations.append(
            ShownRelation(link.kind, _as_written(text, link), link.context, path and shown(path))
        )
    return relations


def _as_written(text: str, link: Link) -> str:
    return text[link.start : link.end].removeprefix("!")[2:-2].strip() if link.wiki else link.target
