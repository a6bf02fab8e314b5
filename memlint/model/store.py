"""A folder of memories in one dialect, with its own set of names."""

from msgspec import Struct

from memlint.model.document import Document
from memlint.model.settings import CardsConfig, Config, DialectName, Policy


class Registry(Struct, frozen=True):
    path: str
    # None where the file cannot be read.
    values: tuple[str, ...] | None


class SchemaFile(Struct, frozen=True):
    """A schema as it is on disk. `path` is absolute."""

    path: str
    text: str


class Store(Struct, eq=False):
    # Absolute, with `/`.
    path: str
    dialect: DialectName
    policy: Policy
    # In path order, the index and other exempt files included.
    documents: list[Document]
    config: Config
    cards: CardsConfig
    # By the field that each governs: `domain`, `owner`.
    registries: dict[str, Registry] = {}
    # The team's own schema, checked on top of the dialect.
    schema: SchemaFile | None = None
    # The files that differ from the commit being compared with, as they were there.
    previous: dict[str, Document] = {}

    @property
    def memories(self) -> list[Document]:
        return [document for document in self.documents if document.role == "memory"]

    def path_of(self, document: Document) -> str:
        return f"{self.path}/{document.path}"
