"""What governs one store: its registries, its own schema, its dialect."""

from collections.abc import Iterable

from memlint.dialects.detect import detect
from memlint.dialects.dialect import FileSettings
from memlint.discovery.store_files import StoreFiles
from memlint.model.settings import DialectName
from memlint.model.store import REGISTRY_FILES, Registry, SchemaFile
from memlint.parse.names import nfc, snake_case
from memlint.system.paths import join, parent, upward, within
from memlint.system.reading import read_text


class StoreSettings:
    def __init__(self, site: StoreFiles, dialect: DialectName | None, schema: SchemaFile | None) -> None:
        """`dialect` and `schema` are those that the user asked for."""
        self._site = site
        self.registries = {
            field: _read_registry(site, path)
            for field, name in REGISTRY_FILES.items()
            if (path := _find_registry(site, name))
        }
        self.schema = schema or (
            SchemaFile(path, read_text(path)) if (path := site.settings.schema) else None
        )
        self.set_dialect = dialect or site.settings.dialect or ("cards" if site.has_cards_config else None)
        self._types = (*site.settings.types, *self._schema_types())

    def detect(self, traits: Iterable[int]) -> DialectName:
        under_claude = "/.claude/" in f"{self._site.path}/"
        return detect(traits, has_registry=bool(self.registries), under_claude=under_claude)

    def profile(self, dialect: DialectName) -> FileSettings:
        index = self._site.project.config.index
        if dialect != "cards":
            return FileSettings(dialect, self._types, self.schema is not None, index)
        cards = self._site.cards
        inference = tuple(sorted(cards.type_inference.items(), key=lambda pair: -len(pair[0])))
        types = (*self._types, *cards.type_inference.values())
        return FileSettings(dialect, types, self.schema is not None, index, inference, cards.skip_patterns)

    def _schema_types(self) -> list[str]:
        if self.schema is None:
            return []
        from memlint.schema.memories.attached import declared_types

        # `MeetingNote` may be written as file names write it.
        names = declared_types(self.schema)
        return [
            *names,
            *(spelled for name in names for spelled in (name.lower(), snake_case(name)) if spelled),
        ]


def _find_registry(site: StoreFiles, name: str) -> str | None:
    # Outside git the root is only where the search began, and may be the store itself.
    root = (
        site.project.root if site.project.repository else min(site.project.root, parent(site.path), key=len)
    )
    above = upward(site.path, root) if within(site.path, root) else [site.path]
    folders = (join(folder, inside) for folder in above for inside in ("grammar/registries", "registries"))
    for folder in [site.settings.registries] if site.settings.registries else folders:
        for file in sorted(site.project.tree.listing(folder).files):
            if file.lower() == name:
                return join(folder, file)
    return None


def _read_registry(site: StoreFiles, path: str) -> Registry:
    from memlint.parse.registry import read_registry

    return Registry(path, tuple(map(nfc, read_registry(site.project.tree.text(path)))))
