"""What git shows to have happened to code that a memory cites."""

from datetime import date
from typing import Literal

from msgspec import Struct

from memlint.model.fix import Replace
from memlint.model.syntax import Span

FileChange = Literal["deleted", "moved", "modified"]


class Drift(Struct, frozen=True):
    # The file or folder that it was, or was in, from the root of the repository.
    path: str
    # For a symbol or a line, `modified` is what happened to its file.
    change: FileChange
    # The new path of what has moved.
    to: str | None
    kind: Literal["path", "symbol", "line"]
    # As the memory writes it, and the line on which it first does.
    cited: str
    line: int
    # A sentence that names what is cited, and says what happened to it.
    what: str
    # None for a change that is not committed yet.
    commit: str | None
    date: date | None
    # False where the code is still in its place and has only changed: a reason to verify, and no finding.
    is_wrong: bool = True

    @property
    def message(self) -> str:
        when = f"in {self.commit[:7]} ({self.date})" if self.commit else "in an uncommitted change"
        return f"{self.what} {when}"


class Evidence(Struct, frozen=True):
    """One thing that a memory cites and that has moved or gone, however often the memory mentions it."""

    drift: Drift
    # The first mention, and the lines of the others.
    span: Span
    other_lines: list[int]
    # What to write for the first mention, where the new place is known.
    corrected: str | None = None
    # What corrects them all.
    edits: tuple[Replace, ...] = ()
