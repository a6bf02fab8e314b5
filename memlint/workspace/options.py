"""How the user wants stores loaded."""

from datetime import date

from msgspec import Struct, field

from memlint.model.store import SchemaFile
from memlint.system.pool import Progress


class LoadOptions(Struct, frozen=True, kw_only=True):
    dialect: str | None = None
    config: str | None = None
    today: date = field(default_factory=date.today)
    cache: bool = True
    # See what is staged in git, and nothing else.
    tracked: bool = False
    # Add Claude Code's memory in the home folder. None adds it where the project has no memory of its own.
    home: bool | None = None
    # Take no folder for a store that nothing marks as one.
    marked_only: bool = False
    # Hold each file's bytes, so that the workspace outlives changes on disk.
    keep_texts: bool = False
    progress: Progress | None = None
    may_spawn: bool = False
    # In place of each store's own.
    schema: SchemaFile | None = None
