"""GitHub's `CODEOWNERS`, with a line for each memory whose owner has a handle."""

import re
from collections import Counter

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.operations.draft import Draft
from memlint.parse.edits import EditError, line_end
from memlint.parse.names import nfc
from memlint.parse.secrets import mask
from memlint.parse.source import line_number
from memlint.system.paths import join, relative, shown, within
from memlint.workspace.workspace import Workspace

# GitHub reads the first of these that exists.
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
# It ignores a file of this size.
_TOO_LARGE = 3_000_000
_BEGIN, _END = "# BEGIN memlint", "# END memlint"
_MARKER = rf"(?m)^(?:{_BEGIN}|{_END})\b[^\n]*\n?"


class Owners(Struct):
    # A pattern and its handles each.
    lines: list[str]
    # How many memories have no line: by their owner, which has no handle, or under None if they name none.
    left_out: Counter[str | None]

    @property
    def block(self) -> str:
        heading = f"{_BEGIN}: `memlint codeowners --write` keeps these lines up to date"
        return "".join(f"{line}\n" for line in (heading, *self.lines, _END)) if self.lines else ""


def find_owners(workspace: Workspace) -> Owners:
    """Give each memory that git may track to the handles of its owner."""
    owners = Owners([], Counter())
    repository = workspace.repository
    tracked = set(map(nfc, repository.paths)) if repository else None
    for view, memory in workspace.memories():
        path = relative(view.store.path_of(memory), workspace.root)
        if not within(view.store.path, workspace.root) or (tracked is not None and nfc(path) not in tracked):
            continue
        registry = view.store.registries.get("owner")
        owner = nfc(memory.owner.text) if memory.owner else None
        owner = registry.spelling(owner) if registry and owner else owner
        if handles := registry and owner and registry.handles.get(owner):
            owners.lines.append(f"/{_pattern(path)} {' '.join(handles)}")
        else:
            owners.left_out[owner] += 1
    owners.lines.sort()
    return owners


def plan_codeowners(workspace: Workspace, owners: Owners) -> tuple[Draft, str]:
    """Plan to keep the block at the end of the file, where it has the last word. Give the file's path too."""
    paths = [join(workspace.root, place) for place in _PLACES]
    path = next(filter(workspace.tree.is_file, paths), None)
    draft = Draft(workspace)
    try:
        before = draft.file_text(path) if path else ""
        kept, newline = _without_blocks(before), line_end(before)
    except EditError as error:
        raise MemlintError(f"{shown(path or '')} cannot be changed: {error}") from None
    if not owners.lines and kept == before:
        raise nobody_to_ask()
    kept = kept.rstrip("\r\n")
    parts = (kept and kept + newline, owners.block.replace("\n", newline))
    text = newline.join(filter(None, parts))
    if len(text.encode()) >= _TOO_LARGE:
        raise MemlintError("CODEOWNERS would reach 3 MB, and GitHub ignores a file of that size")
    if path:
        draft.put(path, text)
    else:
        draft.create(paths[0], text)
    return draft, path or paths[0]


def nobody_to_ask() -> MemlintError:
    return MemlintError(
        "no memory has an owner with a handle: add one such as @acme/search to the owner's row of owners.md"
    )


def _pattern(path: str) -> str:
    """Write a path so that it matches itself. What has no escape, such as `#`, becomes a wildcard."""
    escaped = (
        "?"
        if char in "#\\" or hidden != char or not char.isprintable()
        else re.sub(r"[ *?\[\]]", r"\\\g<0>", char)
        for char, hidden in zip(path, mask(path), strict=True)
    )
    return "".join(escaped)


def _without_blocks(text: str) -> str:
    markers = list(re.finditer(_MARKER, text))
    for number, marker in enumerate(markers):
        opens = number % 2 == 0
        if marker[0].startswith(_BEGIN) != opens or (opens and marker is markers[-1]):
            line = line_number(text, marker.start())
            raise EditError(f"`{_BEGIN}` and `{_END}` do not pair up at line {line}")
    edges = [0, *(one.end() if number % 2 else one.start() for number, one in enumerate(markers)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
