"""What refers to these memories? `mv`, `retire` and every fix that renames ask here.

A store knows its own files' links and dependencies. This adds the rest of the project.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from msgspec import Struct

from memlint.analysis.links import Resolution
from memlint.analysis.view import StoreView
from memlint.discovery.markers import nearest_marked
from memlint.model.document import Document, Link
from memlint.model.syntax import Span
from memlint.operations.named import find_document
from memlint.operations.rename.link_targets import IMPORT, URL, URL_SCHEME, schema_link
from memlint.operations.rename.mentions import Departure, MentionFinder
from memlint.operations.rename.search import search, searchable_text
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.imports import read_imports
from memlint.parse.links import frontmatter_links, is_markdown
from memlint.parse.markdown import read_markdown
from memlint.parse.source import holds, line_number
from memlint.system.paths import join, parent, relative, shown, within
from memlint.system.reading import UnreadableError, decode
from memlint.workspace.workspace import Workspace

_URL = re.compile(
    rf"{URL_SCHEME}[^\s<>\[\]()\"'`|#*]*[^\s<>\[\]()\"'`|#*.,;:!?](?![^\s<>\[\]()\"'`|#]*\*(?!\*))"
)
_NAMING_PLACE = re.compile(r"\[\[([^\]\n]+)|(?:depends-on|supersedes):(.*(?:\n[ \t]*- .*)*)")


class Reference(Struct, gc=False):
    """A link, an import or a URL, with the store that resolves it."""

    view: StoreView
    # For a file outside that store, one that has only its path.
    source: Document
    link: Link

    @property
    def resolution(self) -> Resolution:
        return self.view.resolve(self.source, self.link)


class Mention(Struct, frozen=True, order=True, gc=False):
    path: str
    line: int
    offset: int
    # The path of the memory.
    of: str

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}"


class References(Struct):
    # By the path of the file that has them: those that no store's `Document.links` holds.
    links: dict[str, list[Reference]]
    # What cannot be rewritten.
    mentions: list[Mention]
    # The places that could not be searched, each as a phrase.
    gaps: list[str]


def find_references(workspace: Workspace, departures: Sequence[Departure]) -> References:
    found = References({}, [], [])
    finder = MentionFinder(departures, workspace.tree)
    reader = _LinkReader(workspace, departures)
    for path, text, keys in search(workspace, [*finder.keys, URL_SCHEME], ["[["], found.gaps):
        mentioned = set(finder.find(path, text, keys))
        covered: list[Span] = []
        if is_markdown(path) and (
            mentioned or URL_SCHEME in keys or "[[" in keys or path in reader.departing
        ):
            links, covered = reader.read(path, text, sorted(at for at, _ in mentioned))
            found.links |= {path: links} if links else {}
        line, done = 1, 0
        for at, one in sorted(mentioned, key=lambda mention: mention[0]):
            line, done = line + text.count("\n", done, at), at
            is_own_name = one.path == path and not re.compile(r"\S*\.md").match(text, at)
            if not (holds(covered, at) or is_own_name):
                found.mentions.append(Mention(path, line, at, one.path))
    found.mentions = sorted({*found.mentions, *_in_unreadable_files(workspace, departures)})
    return found


def _in_unreadable_files(workspace: Workspace, departures: Sequence[Departure]) -> Iterator[Mention]:
    """Find the wikilinks and dependencies in memories whose text or YAML cannot be read."""
    by_name = {name: one for one in departures for name in one.names}
    for view in workspace.all_views:
        for document in (one for one in view.store.documents if one.opaque or not one.digest):
            path = view.store.path_of(document)
            known = [link.span for link in document.links]
            text = searchable_text(workspace, path)
            for place in _NAMING_PLACE.finditer(text):
                for name in re.compile(r"[^\s,\[\]\"'|#]+(?: [^\s,\[\]\"'|#-]+)*").finditer(
                    text, *place.span(place.lastindex or 0)
                ):
                    if (one := by_name.get(name[0].removeprefix("- "))) and not holds(known, name.start()):
                        yield Mention(path, line_number(text, name.start()), name.start(), one.path)


class _LinkReader:
    def __init__(self, workspace: Workspace, departures: Sequence[Departure]) -> None:
        self.departing = {one.path: one for one in departures}
        self._workspace = workspace
        repositories = filter(None, (project.repository for project in workspace.projects))
        self._submodules = [one.root for top in repositories for one in top.work_tree.submodules()]
        self._views = [
            view
            for view in workspace.all_views
            if any(within(path, view.store.path) for path in self.departing)
        ]

    def read(self, path: str, text: str, mentioned: list[int]) -> tuple[list[Reference], list[Span]]:
        """Give the references that no store knows, and the places of those that account for a mention."""
        try:
            decode(self._workspace.tree.read(path))
        except UnreadableError:
            return [], []  # it cannot be rewritten, so all that it has are mentions
        member = find_document(self._workspace, path)
        if not member and any(within(path, root) for root in self._submodules):
            return [], []  # nor is another repository's file
        written, bare = _links_in(text, member[1] if member else None)
        if member:
            written = [
                link
                for link in written
                if bisect_left(mentioned, link.start) < bisect_left(mentioned, link.end)
            ]
        references, covered = [], []
        for link in [*written, *bare]:
            if reference := self._resolved(path, member, link):
                covered.append(link.span)
                if member is None or link.kind in (IMPORT, URL):
                    references.append(reference)
        if member:
            document = member[1]
            covered += [
                one.span for one in (*document.depends_on, *document.supersedes, document.name) if one
            ]
            covered += [named.span] if (named := schema_link(document)) else []
        return references, _merged(covered)

    def _resolved(self, path: str, member: tuple[StoreView, Document] | None, link: Link) -> Reference | None:
        if link.wiki and not member and not self._names_a_memory(path, link):
            return None
        for view, source in (
            [member]
            if member
            else ((view, Document(relative(path, view.store.path))) for view in self._views)
        ):
            if view.resolve(source, link).path:
                return Reference(view, source, link)
        return None

    def _names_a_memory(self, path: str, link: Link) -> bool:
        """Tell whether a wikilink outside the stores means nothing nearer, in its own store or folder."""
        configured = (one for project in self._workspace.projects for one in project.configured)
        around = [one for one in (*configured, nearest_marked(parent(path))) if one and within(path, one)]
        store = max(around, key=len, default=None)
        is_elsewhere = store is not None and not any(within(view.store.path, store) for view in self._views)
        return not (is_elsewhere or self._workspace.tree.is_file(join(parent(path), f"{link.target}.md")))


def _links_in(text: str, document: Document | None) -> tuple[list[Link], list[Link]]:
    """Find the links in brackets, which a store's `document` has already, and the imports and URLs."""
    written, bare = document.links if document else [], []
    if document is None or "@" in text:
        frontmatter = read_frontmatter(text)
        start = frontmatter.body_start if frontmatter else 0
        markdown = read_markdown(text, start)
        written = [*(frontmatter_links(text, frontmatter.fields) if frontmatter else ()), *markdown.links]
        bare = [Link(one.text, *one.span, False, IMPORT) for one in read_imports(text, markdown, start)]
    wikilinks = sorted(link.span for link in written if link.wiki)
    urls = (url for url in _URL.finditer(text) if not holds(wikilinks, url.start()))
    return written, bare + [Link(url[0], *url.span(), True, URL) for url in urls]


def _merged(spans: list[Span]) -> list[Span]:
    """Put the spans in order, with those that overlap as one."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
