"""The ways in which a link may name a memory. A dialect lists the ones that it uses, in order."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from memlint.model.document import Document
from memlint.model.store import Store
from memlint.parse.links import is_markdown
from memlint.parse.names import fold, nfc, slug

Keys = Callable[[Document], Iterable[str]]


class Lookups:
    """Each lookup gives the documents that a link's target matches. Tables are built on demand."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables: dict[str, dict[str, list[Document]]] = {}

    def name(self, target: str) -> list[Document]:
        # Two memories with one name are `duplicate-name`'s to report.
        return [found] if (found := self.by_name.get(target)) else []

    def title(self, target: str) -> list[Document]:
        return self._find(
            "title", target, lambda document: [nfc(document.title.text)] if document.title else []
        )

    def stem(self, target: str) -> list[Document]:
        return self.by_stem.get(without_suffix(target), [])

    def path(self, target: str) -> list[Document]:
        path = posixpath.normpath(without_suffix(target)).lstrip("/")
        return [found] if (found := self.by_path.get(f"{path}.md")) else []

    def path_end(self, target: str) -> list[Document]:
        """Match the end of a path in any letter case, as Obsidian does."""
        end = without_suffix(target).casefold()
        return self._find("path-end", end, lambda document: endings(nfc(document.path[:-3]).casefold()))

    def folded(self, target: str) -> list[Document]:
        return self._find(
            "folded", fold(without_suffix(target)), lambda document: map(fold, _spellings(document))
        )

    def topic(self, target: str) -> list[Document]:
        """Match the folded name without its type's prefix."""

        def find(topic: str) -> list[Document]:
            return self._find("topic", topic, lambda document: map(self._topic, _spellings(document)))

        # A topic may itself open with a type, as in `feedback_user-likes-tea`.
        return find(self._topic(without_suffix(target))) or find(fold(without_suffix(target)))

    def alias(self, target: str) -> list[Document]:
        """Match one of Obsidian's `aliases`, in any letter case."""
        return self._find(
            "alias", target.casefold(), lambda one: (nfc(name).casefold() for name in one.aliases)
        )

    def basic_memory(self, target: str) -> list[Document]:
        """Match as Basic Memory does. The project's name may come first, before `/` or `::`."""
        project, colons, rest = target.partition("::")
        if colons:
            is_ours = not self._prefixes or self._is_project(project)
            return self._in_project(rest.lstrip("/")) if is_ours else []
        project, _, rest = target.partition("/")
        return self._in_project(target) or (
            self._in_project(rest) if rest and self._is_project(project) else []
        )

    def _in_project(self, target: str) -> list[Document]:
        exact, titled = target.strip("/"), self.title(target)
        if found := self.name(exact):
            return found
        is_path = "/" in target or is_markdown(target)
        # A title that several notes share is settled only by a path.
        if len(titled) > 1:
            return (self._file(target) if is_path else []) or titled
        wanted = slug(without_suffix(exact))
        spellings = [wanted, *(prefix + wanted for prefix in self._prefixes)]
        if self._is_project(exact.partition("/")[0]):
            spellings += exact.partition("/")[2], wanted.partition("/")[2]
        return next(filter(None, map(self.name, spellings)), None) or titled or self._file(target)

    def _file(self, target: str) -> list[Document]:
        """Match a path, or else the only one that differs just in letter case, `_` and `-`."""
        path = target.rstrip("/")
        path = path if is_markdown(path) else f"{path}.md"
        if found := self.by_path.get(path):
            return [found]
        alike = self._find("file", _plain(path), lambda document: [_plain(nfc(document.path))])
        return alike if len(alike) == 1 else []

    def _is_project(self, name: str) -> bool:
        known = self._prefixes or ("main/", f"{slug(posixpath.basename(self._store.path))}/")
        return f"{slug(name)}/" in known and ":" not in name

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        """What most permalinks have before the slug of their path, and each start of that.

        No file names the project. A workspace's name, or the store's own folder, may make the prefix longer.
        """
        documents = self._store.documents
        sample = documents[:: len(documents) // 500 + 1]
        named = ((one.label, slug(one.path[:-3])) for one in sample if "/" in one.label)
        counts = Counter(name.removesuffix(own) for name, own in named if name.endswith(f"/{own}"))
        prefix = max(counts, key=counts.__getitem__, default="")
        return tuple(prefix[: at + 1] for at, char in enumerate(prefix) if char == "/")

    def permalink(self, target: str) -> list[Document]:
        return self.name(target) or self.name(slug(without_suffix(target)))

    def slug(self, target: str) -> list[Document]:
        def slugs(document: Document) -> Iterable[str]:
            return map(slug, [document.stem, document.title.text] if document.title else [document.stem])

        return self._find("slug", slug(without_suffix(target)), slugs)

    def permalink_end(self, target: str) -> list[Document]:
        """Find notes by the end of their permalink.

        A project's name may precede the permalink, in the note or in the link.
        """
        wanted = slug(without_suffix(target).replace("::", "/"))
        ends = self._find("permalink-end", wanted, lambda document: endings(slug(document.label)))
        unprefixed = [] if ends else self.name(wanted.partition("/")[2])
        return ends or [document for document in unprefixed if document.label == slug(document.path[:-3])]

    def plain_names(self) -> set[str]:
        """Collect targets that surely lead to one document: those that the first lookups settle by a key."""
        policy = self._store.policy
        first = policy.lookups[:2] if not policy.exact_lookup else ()
        names = set(self.by_name) if first[:1] == ("name",) else set()
        if first in (("name", "stem"), ("path", "stem")):
            names.update([stem for stem, found in self.by_stem.items() if len(found) == 1])
        return {name for name in names if "/" not in name and "." not in name}

    @cached_property
    def by_name(self) -> dict[str, Document]:
        """The first memory of each name."""
        return {
            nfc(document.name.text): document for document in reversed(self._store.documents) if document.name
        }

    @cached_property
    def by_path(self) -> dict[str, Document]:
        return {nfc(document.path): document for document in self._store.documents}

    @cached_property
    def by_stem(self) -> dict[str, list[Document]]:
        found: dict[str, list[Document]] = {}
        for path, document in self.by_path.items():
            found.setdefault(path[path.rfind("/") + 1 : -3], []).append(document)
        return found

    @cached_property
    def _types(self) -> set[str]:
        return {
            *self._store.policy.staleness_days,
            *(fold(memory.type or "") for memory in self._store.memories),
        }

    def _topic(self, name: str) -> str:
        prefix, _, rest = name.replace("-", "_").replace(" ", "_").partition("_")
        return fold(rest if rest and prefix.casefold() in self._types else name)

    def _find(self, table: str, key: str, keys: Keys) -> list[Document]:
        if table not in self._tables:
            entries = self._tables[table] = {}
            for document in self._store.documents:
                for own in keys(document):
                    if own not in entries:
                        entries[own] = [document]
                    elif entries[own][-1] is not document:
                        entries[own].append(document)
        return self._tables[table].get(key, []) if key else []


def without_suffix(name: str) -> str:
    return name[:-3] if "." in name and is_markdown(name) else name


def _plain(path: str) -> str:
    return path.casefold().replace("_", "-")


def _spellings(document: Document) -> list[str]:
    return [document.stem, document.name.text] if document.name else [document.stem]


def endings(path: str) -> list[str]:
    parts = path.split("/")[-8:]
    return [path, *("/".join(parts[at:]) for at in range(len(parts)))]
