"""After memories have moved or changed names: the edits that keep every reference leading where it led."""

from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct

from memlint.analysis.links import Resolution
from memlint.analysis.view import StoreView
from memlint.model.document import Document, Link
from memlint.model.syntax import Text
from memlint.operations.draft import Draft
from memlint.operations.indexing import mention_edits
from memlint.operations.respelling import link_edits, rebased, respelled
from memlint.parse.edits import EditError, edited
from memlint.parse.field_edits import substitute
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.names import nfc
from memlint.parse.quoting import quoted
from memlint.parse.secrets import MASK
from memlint.store.workspace import Workspace
from memlint.system.paths import parent, shown


class Obstacle(Struct, frozen=True):
    """A file whose references cannot follow."""

    reason: str
    # The files that those references involve, by their old paths.
    involved: set[str]


class _Repairs(Struct):
    """What one file needs."""

    links: list[tuple[Link, str | None]] = []
    names: list[tuple[Text, str | None]] = []
    mentions: dict[str, str] = {}
    involved: set[str] = set()


class References:
    """Compares the stores before and after, in which the same references stand in the same order."""

    def __init__(self, before: Workspace, draft: Draft, moved: Mapping[str, str]) -> None:
        """`moved` has the new path of each file that has moved or has another name."""
        self._draft = draft
        self._moved = moved
        self._came_from = {new: old for old, new in moved.items()}
        self._views = dict(zip(before.all_views, draft.workspace.all_views, strict=True))
        self._by_store = {view.store.path: view for view in self._views.values()}

    def follow(self) -> list[Obstacle]:
        obstacles = []
        for old_view, view in self._views.items():
            mentions = dict(self._mentions(old_view, view)) if view.indexes else {}
            for old in old_view.store.documents:
                document = self._counterpart(old_view, old)
                repairs = _Repairs(mentions=mentions if document.index else {})
                self._compare_links(old_view, old, document, repairs)
                if old.depends_on or old.supersedes:
                    self._compare_dependencies(old_view, old, document, repairs)
                if repairs.links or repairs.names or repairs.mentions or document.path != old.path:
                    path = old_view.store.path_of(old)
                    try:
                        self._repair(view, document, parent(path), repairs)
                    except EditError as error:
                        if repairs.links or repairs.names or document.path != old.path:
                            obstacles.append(
                                Obstacle(f"in {shown(path)}, {error}", repairs.involved or {path})
                            )
        return obstacles

    def _counterpart(self, old_view: StoreView, old: Document) -> Document:
        view = self._views[old_view]
        path = self._moved.get(f"{view.store.path}/{old.path}")
        return view.by_path[path[len(view.store.path) + 1 :] if path else old.path]

    def _compare_links(
        self, old_view: StoreView, old: Document, document: Document, repairs: _Repairs
    ) -> None:
        view = self._views[old_view]
        for link in document.links:
            was = old_view.resolve(old, link)
            if was.path is None:
                continue
            wanted = self._moved.get(was.path, was.path)
            if (now := view.resolve(document, link)).path != wanted:
                path = old_view.store.path_of(old)
                target = respelled(view, document, link, parent(path), was, self._arrived(was, wanted))
                repairs.links.append((link, target))
                repairs.involved |= self._culprits(was, now) or {path}

    def _arrived(self, was: Resolution, path: str) -> Resolution:
        if was.store is None:
            return Resolution(path)
        view = self._by_store[was.store.path]
        return Resolution(path, view.by_path[path[len(view.store.path) + 1 :]], view.store)

    def _culprits(self, was: Resolution, now: Resolution) -> set[str]:
        """The link's target, or else the files that have taken its place."""
        if was.path and was.path in self._moved:
            return {was.path}
        rivals = [now.store.path_of(one) for one in now.candidates] if now.store else []
        return {self._came_from[path] for path in [now.path, *rivals] if path in self._came_from}

    def _compare_dependencies(
        self, old_view: StoreView, old: Document, document: Document, repairs: _Repairs
    ) -> None:
        find = self._views[old_view].resolver.dependency
        for written in chain(document.depends_on, document.supersedes):
            if (was := old_view.resolver.dependency(written.text)) is None:
                continue
            target = self._counterpart(old_view, was)
            # One that gave the old name might still resolve, but only as a file's name.
            renamed = was.label != target.label and nfc(written.text) == nfc(was.label)
            if renamed or find(written.text) is not target:
                names = (
                    name for name in (target.label, target.path) if MASK not in name and find(name) is target
                )
                repairs.names.append((written, next(names, None)))
                repairs.involved.add(old_view.store.path_of(was))

    def _mentions(self, old_view: StoreView, view: StoreView) -> Iterator[tuple[str, str]]:
        """What an index may have called a memory and no longer can, each with its new form."""
        store, lookups = old_view.store, view.resolver.lookups
        for path in self._moved:
            if old := old_view.by_path.get(path.removeprefix(f"{store.path}/")):
                new = self._counterpart(old_view, old)
                if old.stem != new.stem and not lookups.stem(nfc(old.stem)):
                    yield from ((old.stem, new.stem), (old.file_name, new.file_name))
                if old.path != new.path and "/" in old.path:
                    yield old.path, new.path
                if old.name and old.label != new.label and not lookups.name(nfc(old.label)):
                    yield old.label, new.label

    def _repair(self, view: StoreView, document: Document, old_folder: str, repairs: _Repairs) -> None:
        path = view.store.path_of(document)
        text = self._draft.text(view, document)
        frontmatter = read_frontmatter(text)
        edits = [
            edit for link, to in repairs.links for edit in link_edits(text, link, _spelled(link.target, to))
        ]
        if repairs.names:
            edits += substitute(
                text, frontmatter, [(old, _spelled(old.text, to)) for old, to in repairs.names]
            )
        if repairs.mentions:
            taken = {edit.start for edit in edits}
            edits += [
                edit for edit in mention_edits(text, document, repairs.mentions) if edit.start not in taken
            ]
        if old_folder != parent(path):
            for link in self._unfollowed(view, document, text, frontmatter.body_start if frontmatter else 0):
                if to := rebased(link, view.store.root, old_folder, parent(path)):
                    edits += link_edits(text, link, to)
        self._draft.put(path, edited(text, frontmatter, edits))

    def _unfollowed(self, view: StoreView, document: Document, text: str, body_start: int) -> list[Link]:
        """A moved file's links to what is not Markdown, does not exist, or lies beyond what is checked."""
        old_view = next(old for old, new in self._views.items() if new is view)
        old = old_view.by_path[self._came_from[view.store.path_of(document)][len(view.store.path) + 1 :]]
        dangling = [link for link in document.links if old_view.resolve(old, link).path is None]
        return dangling + read_markdown(text, body_start).other_links


def _spelled(old: str, new: str | None) -> str:
    if new is None:
        raise EditError(f"the reference to {quoted(old)} could not be kept")
    return new
