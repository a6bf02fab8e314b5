"""A store with its links resolved and its memories aged: what store rules and queries see."""

import re
from functools import cached_property

from memlint.analysis.citations import CitedCode
from memlint.analysis.dependencies import Dependencies
from memlint.analysis.freshness import Ages, Freshness
from memlint.analysis.indexing import Indexing
from memlint.analysis.links import Resolution, Resolver
from memlint.analysis.lookups import endings
from memlint.analysis.project_files import ProjectFiles
from memlint.analysis.suggest import Suggester
from memlint.model.document import Document, Link
from memlint.model.store import Store
from memlint.parse.links import without_line
from memlint.parse.names import fold
from memlint.system.pool import Progress
from memlint.system.repository import Repository
from memlint.system.tree import Tree

# `handlers[name](event)` and `[text](url)` are no links to files, and neither is `example.com/docs`.
_NAMES_A_FILE = r"(?![\w.-]+\.(?:com|org|net|io|dev|ai|app)(?:/|$))(?:[^<>*]*\w\.\w{1,10}|[^<>*]*\w/[\w.-]*)"


class StoreView:
    def __init__(
        self,
        store: Store,
        today: int,
        tree: Tree,
        repository: Repository | None,
        *,
        progress: Progress | None = None,
        uses_cache: bool = False,
    ) -> None:
        """`today` is an ordinal. `repository` is None outside git."""
        self.store = store
        self.today = today
        self.repository = repository
        self.tree = tree
        self.files = ProjectFiles(store.root, tree, repository)
        self.progress = progress
        self.uses_cache = uses_cache
        self.notes: dict[str, None] = {}
        self.code = CitedCode(self, repository) if repository else None
        self.memories = store.memories
        self.resolver = Resolver(store, tree, in_git=repository is not None)
        self.resolve = self.resolver.resolve
        self.follow = self.resolver.follow
        self.freshness = Ages(store, today, self.code).of
        self.dependencies = Dependencies(self.memories, self.resolver, uses_cache)

    def say(self, note: str) -> None:
        """Tell the user, in one line, of something that could not be looked at."""
        self.notes[note] = None

    def has_file_named(self, name: str) -> bool:
        """Whether a file below the store that is no document, such as a template, answers to a wikilink."""
        return name.casefold() in self._other_names

    @cached_property
    def _other_names(self) -> set[str]:
        paths = (other.path.casefold() for other in self.store.others)
        return {
            ending for path in paths for form in (path, path.removesuffix(".md")) for ending in endings(form)
        }

    def has_own_limit(self, memory: Document) -> bool:
        """Whether the memory or the configuration says when it goes stale, and not a default."""
        configured = self.store.config.staleness_days
        return memory.staleness_days is not None or fold(memory.type or "") in map(fold, configured)

    def is_indexed(self, memory: Document) -> bool:
        return self.index is not None and memory.path not in self._unindexed

    @cached_property
    def is_mostly_plain(self) -> bool:
        """Whether it is the store's habit to write memories without a name or a description."""
        plain = sum(not (one.name or one.description) for one in self.memories)
        return plain > max(len(self.memories) / 2, 1)

    @cached_property
    def _unindexed(self) -> set[str]:
        return {memory.path for memory in self.indexing.unindexed}

    @cached_property
    def referred_to(self) -> set[str]:
        """The folded names that a wikilink, `depends-on` or `supersedes` gives."""
        documents = self.store.documents
        names = [link.target for one in documents for link in one.links if link.wiki]
        return {
            *map(fold, names),
            *(fold(name.text) for one in documents for name in one.depends_on + one.supersedes),
        }

    @cached_property
    def by_path(self) -> dict[str, Document]:
        return {document.path: document for document in self.store.documents}

    @cached_property
    def indexes(self) -> list[Document]:
        """The index and the sub-indexes."""
        return [document for document in self.store.documents if document.role in ("index", "sub-index")]

    @cached_property
    def index(self) -> Document | None:
        return next((document for document in self.indexes if document.role == "index"), None)

    @cached_property
    def indexing(self) -> Indexing:
        return Indexing(self.memories, self.indexes, self.resolver)

    @cached_property
    def stale(self) -> dict[str, Freshness]:
        """By path, the memories that are stale by the dates that vouch for them."""
        freshness = self.freshness
        memories = self.memories
        if self.store.policy.ages_on_request:
            memories = [one for one in memories if "last-verified" in one.dates or self.has_own_limit(one)]
        return {memory.path: found for memory in memories if (found := freshness(memory)).overdue}

    @cached_property
    def unresolved(self) -> list[tuple[Document, Link, Resolution]]:
        """The links that dangle or are ambiguous."""
        return [
            (document, link, found)
            for document, link in self.resolver.doubtful_links()
            if (found := self.follow(document, link)).path is None and not found.outside
        ]

    @cached_property
    def broken_links(self) -> list[tuple[Document, Link]]:
        """The Markdown links, outside indexes, that lead to no file."""
        found = [(one, link) for one, link, _ in self.unresolved if not link.wiki and one.index is None]
        for document in self.store.documents:
            for link in document.other_links:
                target = without_line(link.target)
                if re.fullmatch(_NAMES_A_FILE, target) and self.resolver.file(document.path, target).dangles:
                    found.append((document, link))
        return found

    @cached_property
    def names(self) -> Suggester:
        return Suggester(self.resolver.lookups.by_name)

    @cached_property
    def link_targets(self) -> Suggester:
        spelled = (memory.title or memory.name for memory in self.memories)
        return Suggester(
            [*(memory.stem for memory in self.memories), *(text.text for text in spelled if text)]
        )

    @cached_property
    def paths(self) -> Suggester:
        """Without `.md`, which would make any two look alike."""
        return Suggester(document.path[:-3] for document in self.store.documents)
