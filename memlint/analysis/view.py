"""A store with its links resolved and its memories aged: what store rules and queries see."""

from functools import cached_property

from memlint.analysis.dependencies import Dependencies
from memlint.analysis.freshness import Ages, Freshness
from memlint.analysis.indexing import Indexing
from memlint.analysis.links import Resolution, Resolver
from memlint.analysis.suggest import Suggester
from memlint.model.document import Document, Link
from memlint.model.store import Store
from memlint.system.repository import Repository
from memlint.system.tree import Tree


class StoreView:
    def __init__(self, store: Store, today: int, tree: Tree, repository: Repository | None) -> None:
        """`today` is an ordinal. `repository` is None outside git."""
        self.store = store
        self.today = today
        self.repository = repository
        self.tree = tree
        self.history = history = repository.history if repository else None
        self.memories = store.memories
        self.resolver = Resolver(store, tree, in_git=history is not None)
        self.resolve = self.resolver.resolve
        self.freshness = Ages(store, today, history).of
        self.dependencies = Dependencies(self.memories, self.resolver)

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
        return {memory.path: found for memory in self.memories if (found := freshness(memory)).overdue}

    @cached_property
    def unresolved(self) -> list[tuple[Document, Link, Resolution]]:
        """The links that dangle or are ambiguous."""
        resolve = self.resolve
        return [
            (document, link, found)
            for document in self.store.documents
            for link in document.links
            if (found := resolve(document, link)).path is None and not found.outside
        ]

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
