"""A folder of memories in one dialect, with its own set of names."""

from functools import cached_property

from msgspec import Struct

from memlint.model.document import Document
from memlint.model.settings import CardsConfig, Config, Policy

# By the field that each governs.
REGISTRY_FILES = {"domain": "domains.md", "owner": "owners.md"}


class Registry(Struct, frozen=True, dict=True):
    path: str
    values: tuple[str, ...]
    # By value, the GitHub users and teams on its row, such as `@acme/search`.
    handles: dict[str, tuple[str, ...]] = {}

    def spelling(self, value: str) -> str:
        """The value as it is registered, if it is but for letter case."""
        return self._spellings.get(value) or self._spellings.get(value.casefold(), value)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {value.casefold(): value for value in self.values} | {value: value for value in self.values}


class SchemaFile(Struct, frozen=True):
    """A schema as it is on disk. `path` is absolute."""

    path: str
    text: str


class Store(Struct, frozen=True, eq=False):
    # Absolute, with `/`.
    path: str
    # The git repository's folder, or outside git the folder that the search started in.
    root: str
    dialect: str
    policy: Policy
    # In path order, the index and other exempt files included.
    documents: list[Document]
    config: Config
    cards: CardsConfig
    # By field, as in `REGISTRY_FILES`.
    registries: dict[str, Registry] = {}
    # The team's own schema, checked on top of the dialect.
    schema: SchemaFile | None = None
    # The text files below it that are no documents, such as templates and registries.
    others: list[Document] = []
    # The memories that differ from the commit being compared with, as they were there. None with no commit.
    previous: dict[str, Document] | None = None

    @property
    def memories(self) -> list[Document]:
        return [document for document in self.documents if document.role == "memory"]

    def path_of(self, document: Document) -> str:
        return f"{self.path}/{document.path}"
