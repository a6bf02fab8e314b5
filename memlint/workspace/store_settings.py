"""What governs one store: its registries, its own schema, its dialect."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from memlint.dialects import DIALECTS
from memlint.dialects.dialect import FileSettings
from memlint.dialects.traits import Signs
from memlint.discovery.home import claude_folder, home_memory
from memlint.discovery.store_files import ScatteredFiles, StoreFiles
from memlint.model.store import REGISTRY_FILES, Registry, SchemaFile
from memlint.parse.names import nfc, snake_case
from memlint.parse.source import source_text
from memlint.system.paths import join, parent, relative, upward, within


class StoreSettings:
    def __init__(self, files: StoreFiles, dialect: str | None, schema: SchemaFile | None) -> None:
        """`dialect` and `schema` are those that the user asked for."""
        self._files = files
        self.registries: dict[str, Registry] = {}
        self.schema: SchemaFile | None = None
        self.set_dialect = files.config.dialect
        if not isinstance(files, ScatteredFiles):
            tree = files.project.tree
            self.registries = {
                field: _read_registry(files, path)
                for field, name in REGISTRY_FILES.items()
                if (path := _find_registry(files, name))
            }
            self.schema = schema or (
                SchemaFile(path, tree.text(path)) if (path := files.config.schema) else None
            )
            marked = (one.name for one in DIALECTS.values() if one.marker in tree.listing(files.path).files)
            self.set_dialect = dialect or files.config.dialect or next(marked, None)
        self._types = (*files.config.types, *self._schema_types())

    def detect(self, traits: Iterable[int]) -> str:
        path, project = self._files.path, self._files.project
        under_claude = (
            "/.claude/" in project.below_root(f"{path}/")
            or within(path, join(claude_folder(), "projects"))
            or (not within(path, project.root) and path == home_memory(project.root))
        )
        signs = Signs(Counter(traits), bool(self.registries), under_claude)
        return next(one.name for one in reversed(DIALECTS.values()) if one.fits(signs))

    def for_files(self, dialect: str) -> FileSettings:
        project = self._files.project
        settings = FileSettings(
            dialect,
            self._types,
            self.schema is not None,
            project.config.index,
            rules=project.rules.fingerprint,
            folder=relative(self._files.path, parent(project.config_file.path))
            if project.config_file.path
            else ".",
        )
        if not DIALECTS[dialect].policy.decays:
            return settings
        cards = self._files.cards
        return replace(
            settings,
            types=(*self._types, *cards.type_inference.values()),
            type_inference=tuple(sorted(cards.type_inference.items(), key=lambda pair: -len(pair[0]))),
            skip_patterns=cards.skip_patterns,
        )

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


def _find_registry(files: StoreFiles, name: str) -> str | None:
    # Outside git the root is only where the search began, and may be the store itself.
    root = (
        files.project.root
        if files.project.repository
        else min(files.project.root, parent(files.path), key=len)
    )
    above = upward(files.path, root) if within(files.path, root) else [files.path]
    folders = (join(folder, inside) for folder in above for inside in ("grammar/registries", "registries"))
    for folder in [files.config.registries] if files.config.registries else folders:
        for file in sorted(files.project.tree.listing(folder).files):
            if file.lower() == name:
                return join(folder, file)
    return None


def _read_registry(files: StoreFiles, path: str) -> Registry:
    from memlint.parse.registry import read_handles

    handles = read_handles(nfc(source_text(files.project.tree.text(path).encode())[0]))
    return Registry(path, tuple(handles), handles)
