"""Pair the files that a change deleted with those that it added.

git does this for commits. Here it also covers untracked files, and memories whose frontmatter changed.
"""

from collections import Counter
from collections.abc import Callable

from memlint.parse.citations import statements
from memlint.parse.links import is_markdown
from memlint.system.commit_log import Change

# The share of the larger file that the two must have in common.
_ALIKE = 0.5
_ALIKE_WITH_ONE_NAME = 0.25
# A line that more files have says little, and would make the work quadratic.
_COMMON = 8
# More untracked files than this are a build's output, and not worth reading.
_MOST_ADDED = 5000


def find_renames(changes: list[Change], read: Callable[[str], bytes | None]) -> dict[str, str]:
    """Map each renamed file's old path to its new one."""
    deleted = {change.path: change.old for change in changes if not change.new}
    added = {change.path: change.new for change in changes if not change.old}
    renames: dict[str, str] = {}

    def pair(ranked: list[tuple[float, str, str]]) -> None:
        for _, old, new in sorted(ranked, key=lambda one: (-one[0], -_shared_end(one[1], one[2]), one)):
            if old in deleted and new in added:
                renames[old] = new
                del deleted[old], added[new]

    copies: dict[str, list[str]] = {}
    for path, blob in added.items():
        copies.setdefault(blob, []).append(path)
    pair(
        [
            (1, old, new)
            for old, blob in deleted.items()
            if 0 < len(same := copies.get(blob, [])) <= _COMMON
            for new in same
            if _name(old) == _name(new) or read(blob) != b""
        ]
    )
    if deleted and 0 < len(added) <= _MOST_ADDED:
        before = {path: _lines(path, read(blob)) for path, blob in deleted.items()}
        pair(_alike(before, {path: _lines(path, read(blob)) for path, blob in added.items()}))
    return renames


def _alike(before: dict[str, set[bytes]], after: dict[str, set[bytes]]) -> list[tuple[float, str, str]]:
    holders: dict[bytes, list[str]] = {}
    for path, lines in after.items():
        for line in lines:
            holders.setdefault(line, []).append(path)
    found = []
    for old, lines in before.items():
        votes = Counter(
            new for line in lines if len(paths := holders.get(line, [])) <= _COMMON for new in paths
        )
        for new, _ in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:_COMMON]:
            share = _size(lines & after[new]) / max(_size(lines), _size(after[new]))
            if share >= (_ALIKE_WITH_ONE_NAME if _name(old) == _name(new) else _ALIKE):
                found.append((share, old, new))
    return found


def _lines(path: str, data: bytes | None) -> set[bytes]:
    if data and is_markdown(path):
        return {line.encode() for line in statements(data.decode("utf-8-sig", "replace"))}
    return set(map(bytes.strip, (data or b"").split(b"\n"))) - {b""}


def _size(lines: set[bytes]) -> int:
    return sum(map(len, lines))


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _shared_end(old: str, new: str) -> int:
    pairs = zip(reversed(old.split("/")), reversed(new.split("/")), strict=False)
    return sum(one == other for one, other in pairs)
