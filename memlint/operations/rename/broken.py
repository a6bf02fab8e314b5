"""Which references no longer lead where they led, once memories have moved or changed names."""

from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct

from memlint.analysis.links import Resolution
from memlint.analysis.view import StoreView
from memlint.model.document import Document, Link
from memlint.model.syntax import Text
from memlint.operations.rename.link_targets import new_target, schema_link, schema_value
from memlint.operations.rename.references import Reference
from memlint.parse.names import nfc
from memlint.parse.secrets import MASK
from memlint.system.paths import parent, relative
from memlint.workspace.workspace import Workspace


class BrokenReferences(Struct, gc=False):
    """What one file needs. A reference comes with what to write instead, or None if nothing would do."""

    old_path: str
    path: str
    # None for a file outside the stores.
    member: tuple[StoreView, Document] | None
    links: list[tuple[Link, str | None]] = []
    # In the frontmatter.
    values: list[tuple[Text, str | None]] = []
    # The links that led to no file.
    dangling: list[Link] = []
    # The old paths of the files whose change is the cause.
    causes: set[str] = set()


class Comparison:
    """The stores before and after, in which each file has the same references."""

    def __init__(self, before: Workspace, after: Workspace, moved: Mapping[str, str]) -> None:
        """`moved` has the new path of each file that has moved or has another name."""
        self._moved = moved
        self._came_from = {new: old for old, new in moved.items()}
        self._before = {view.store.path: view for view in before.all_views}
        self._after = {view.store.path: view for view in after.all_views}

    def broken_references(self, further: Mapping[str, list[Reference]]) -> Iterator[BrokenReferences]:
        """Yield each file with a broken reference, each that has moved, and each index.

        `further` has the references that the stores do not know, by the path of their file.
        """
        further = dict(further)
        for store, old_view in self._before.items():
            view = self._after[store]
            for old in old_view.store.documents:
                new = self._counterpart(store, old)
                found = BrokenReferences(f"{store}/{old.path}", f"{store}/{new.path}", (view, new))
                for link in chain(new.links, (one.link for one in further.pop(found.old_path, ()))):
                    self._compare_link(old_view.resolve(old, link), Reference(view, new, link), found)
                self._compare_dependencies(old_view, view, new, found)
                if view.store.policy.schema_notes and (named := schema_link(new)):
                    self._compare_schema(old_view.resolve(old, named), Reference(view, new, named), found)
                if found.links or found.values or old.index or new.path != old.path:
                    yield found
        for path, references in further.items():
            found = BrokenReferences(path, path, None)
            for one in references:
                now = Reference(self._after[one.view.store.path], one.source, one.link)
                self._compare_link(one.view.resolve(one.source, one.link), now, found)
            if found.links:
                yield found

    def mentions(self, store: str) -> Iterator[tuple[str, str]]:
        """What an index may have called a memory and no longer can, each with its new form."""
        lookups = self._after[store].resolver.lookups
        for path in self._moved:
            if old := self._before[store].by_path.get(path.removeprefix(f"{store}/")):
                new = self._counterpart(store, old)
                if not lookups.stem(nfc(old.stem)):
                    yield from ((old.stem, new.stem), (old.file_name, new.file_name))
                if old.path != new.path and "/" in old.path:
                    yield old.path, new.path
                if old.name and not lookups.name(nfc(old.label)):
                    yield old.label, new.label

    def _counterpart(self, store: str, old: Document) -> Document:
        path = self._moved.get(f"{store}/{old.path}")
        return self._after[store].by_path[relative(path, store) if path else old.path]

    def _compare_link(self, was: Resolution, now: Reference, found: BrokenReferences) -> None:
        if was.path is None:
            found.dangling.append(now.link)
        elif (
            (found_now := now.resolution).path != self._moved.get(was.path, was.path)
            or (found_now.loose and not was.loose)
            or _gives_old_name(now.link, was.document, found_now.document)
        ):
            found.links.append((now.link, self._new_target(was, now, found)))

    def _compare_schema(self, was: Resolution, now: Reference, found: BrokenReferences) -> None:
        wanted = self._moved.get(was.path or "")
        if wanted and now.resolution.path != wanted:
            found.values.append(schema_value(now.source, self._new_target(was, now, found)))

    def _new_target(self, was: Resolution, reference: Reference, found: BrokenReferences) -> str | None:
        assert was.path
        wanted = Resolution(self._moved.get(was.path, was.path))
        if was.store and was.document:
            store = self._after[was.store.path].store
            document = self._counterpart(store.path, was.document)
            wanted = Resolution(store.path_of(document), document, store)
        if was.path in self._moved:
            found.causes.add(was.path)
        else:  # the link's own file has moved, or another has taken the target's place
            now = reference.resolution
            rivals = [now.store.path_of(one) for one in now.candidates] if now.store else []
            takers = {self._came_from[path] for path in [now.path, *rivals] if path in self._came_from}
            found.causes |= takers or {found.old_path}
        return new_target(
            reference.view, reference.source, reference.link, parent(found.old_path), was, wanted
        )

    def _compare_dependencies(
        self, old_view: StoreView, view: StoreView, source: Document, found: BrokenReferences
    ) -> None:
        find = view.resolver.dependency
        for written in chain(source.depends_on, source.supersedes):
            if (was := old_view.resolver.dependency(written.text)) is None:
                continue
            target = self._counterpart(old_view.store.path, was)
            # One that gave the old name might still resolve, but only as a file's name.
            renamed = was.name and was.label != target.label and nfc(written.text) == nfc(was.label)
            if renamed or find(written.text) is not target:
                names = (
                    one for one in (target.label, target.path) if MASK not in one and find(one) is target
                )
                found.values.append((written, next(names, None)))
                found.causes.add(old_view.store.path_of(was))


def _gives_old_name(link: Link, was: Document | None, now: Document | None) -> bool:
    """Whether a wikilink has a name that its memory has lost, and only resembles the file's name."""
    return bool(link.wiki and was and now and link.target == was.label not in (now.label, now.stem))
