"""What a person needs to see to say whether a memory still holds."""

from functools import cached_property

from msgspec import Struct

from memlint.analysis.drift import Commit, commits_since_verified
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.parse.fences import body_of
from memlint.parse.secret_lines import WITHHELD, touches
from memlint.parse.source import line_number
from memlint.queries.duplicates import Duplicates, hashes_of
from memlint.queries.stale import Filters, StaleRow, stale_rows
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace


class Sheet(Struct, frozen=True):
    row: StaleRow
    description: str
    # By line number.
    body: dict[int, str]
    commits: list[Commit]
    # The paths of the memories with nearly the same text, and how much of it they share.
    duplicates: list[tuple[str, float]]
    # Whether a fix is known for something that it cites.
    can_be_fixed: bool
    is_card: bool


class Sheets:
    """The stale list of one snapshot, with a sheet for each memory on request."""

    def __init__(self, workspace: Workspace, filters: Filters) -> None:
        self.workspace = workspace
        # By the path as it is shown, worst first.
        self.rows = {row.path: row for row in stale_rows(workspace, filters=filters)}
        self.memories = {shown(view.store.path_of(one)): (view, one) for view, one in workspace.memories()}

    def sheet(self, path: str) -> Sheet:
        view, memory = self.memories[path]
        file = view.store.path_of(memory)
        row = self.rows.get(path) or stale_rows(self.workspace.asking([file]), everything=True)[0]
        evidence = view.code.evidence.get(memory.path, ()) if view.code and row.drift else ()
        return Sheet(
            row,
            memory.description,
            _body(self.workspace.text(file), memory),
            commits_since_verified(view, memory),
            self._near(view, memory) if memory.substantial else [],
            any(one.edits for one in evidence) or any(one.to for one in row.drift),
            view.store.policy.decays,
        )

    def _near(self, view: StoreView, memory: Document) -> list[tuple[str, float]]:
        hashes = hashes_of(self.workspace, view.store.path_of(memory))
        found = [
            (shown(its_view.store.path_of(other)), share)
            for its_view, duplicates in self._duplicates.items()
            for other, share in duplicates.near(hashes)
            if other is not memory
        ]
        return sorted(found, key=lambda pair: -pair[1])

    @cached_property
    def _duplicates(self) -> dict[StoreView, Duplicates]:
        return {view: Duplicates(self.workspace, view) for view in self.workspace.views}


def _body(text: str, memory: Document) -> dict[int, str]:
    start = len(text) - len(body_of(text))
    lines: dict[int, str] = {}
    at = start
    for number, line in enumerate(text[start:].rstrip().split("\n"), line_number(text, start)):
        if lines or line.strip():
            lines[number] = WITHHELD if touches(memory.secret_lines, (at, at + len(line))) else line.rstrip()
        at += len(line) + 1
    return lines
