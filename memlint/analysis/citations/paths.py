"""Which file or folder a cited path means, and where that went."""

import posixpath
from collections import Counter
from itertools import groupby

from msgspec import Struct

from memlint.analysis.history.timeline import Timeline
from memlint.system.paths import relative, within

# A file may be rewritten in another language of its kind.
_KINDS = (
    "sh bash ps1 py rb pl js jsx mjs cjs ts tsx mts cts go rs java kt scala cs fs c cc cpp m swift php lua",
    "json jsonc json5 yaml yml toml ini cfg xml",
    "md mdx rst txt adoc",
    "css scss sass less",
)


class Target(Struct, frozen=True):
    """A cited path, from the root if `is_exact`, and otherwise the end of a path."""

    path: str
    is_exact: bool
    is_folder: bool

    def among(self, named: dict[str, list[str]]) -> list[str]:
        """Pick what it may mean from files and folders that are indexed by name."""
        wanted = (f"/{self.path}/",) if self.is_folder else (f"/{self.path}", f"/{self.path}/")
        alike = named.get(self.path.rpartition("/")[2], ())
        if self.is_exact:
            return [path for path in alike if f"/{path}" in wanted]
        return [path for path in alike if f"/{path}".endswith(wanted)]


class Fate(Struct, frozen=True):
    # Of the commit that moved it away, or that deleted it in the end.
    position: int
    to: str | None = None


def target_of(cited: str, folder: str, root: str) -> Target:
    """Read a path that is cited by a memory in `folder`."""
    path = cited.rstrip("/")
    if cited.startswith(("../", "/")):
        return Target(relative(posixpath.normpath(posixpath.join(folder, path)), root), True, path != cited)
    return Target(path.removeprefix("./"), False, path != cited)


def new_spelling(cited: str, old: str, new: str, folder: str, timeline: Timeline) -> str:
    """Write `new` in the way that `cited` wrote `old`."""
    root = timeline.repository.root
    target, ending = target_of(cited, folder, root), "/" if cited.endswith("/") else ""
    path = new.rstrip("/")
    if cited.startswith("/"):
        return f"{root}/{path}{ending}"
    if target.is_exact and within(folder, root):
        return f"{relative(f'{root}/{path}', folder)}{ending}"
    left_out = old.rstrip("/").removesuffix(target.path)
    short = path.rpartition("/")[2] if left_out and "/" not in target.path else path.removeprefix(left_out)
    # A shorter spelling has to mean this path alone, and still look like one.
    is_clear = Target(short, False, False).among(timeline.present) == [new] and ("/" in short or "." in short)
    return f"{'./' if cited.startswith('./') else ''}{short if is_clear else path}{ending}"


def fate_of(timeline: Timeline, path: str) -> Fate | None:
    """Follow a file or folder that is gone. None if no commit deleted it."""
    trail: list[tuple[str, int]] = []
    place: str | None = path
    while place and not timeline.exists(place):
        position = _last_deletion(timeline, place)
        if position is None or (place, position) in trail:
            break
        trail.append((place, position))
        place = _renamed_to(timeline, place, position)
    if not trail:
        return None
    if not (place and timeline.exists(place)):
        place = _namesake(timeline, *trail[-1])
    return Fate(trail[0][1], place) if place else Fate(trail[-1][1])


def is_only_empty(timeline: Timeline, folder: str) -> bool:
    """Tell whether a folder has been emptied and filled again before. Git does not keep an empty one."""
    changes = [one for file in _ever_in(timeline, folder) for one in timeline.changes_to(file)]
    present: set[str] = set()
    times = 0
    for _, together in groupby(sorted(changes, key=lambda one: one.position), lambda one: one.position):
        for change in together:
            (present.add if change.new else present.discard)(change.path)
        times += not present
    return times > 1


def _ever_in(timeline: Timeline, folder: str) -> set[str]:
    return {file for file in (*timeline.log.positions, *timeline.uncommitted) if file.startswith(folder)}


def _last_deletion(timeline: Timeline, path: str) -> int | None:
    files = _ever_in(timeline, path) if path.endswith("/") else {path}
    deletions = (next((one for one in timeline.changes_to(file) if not one.new), None) for file in files)
    return max((change.position for change in deletions if change), default=None)


def _renamed_to(timeline: Timeline, path: str, position: int) -> str | None:
    renames = timeline.renames(position)
    if not path.endswith("/"):
        return renames.get(path)
    inside = [file for file in timeline.changes_in(position) if file.startswith(path)]
    votes = Counter(
        new[: 1 - len(rest)]
        for file in inside
        if (new := renames.get(file, "")).endswith(rest := file[len(path) - 1 :])
    )
    return next((folder for folder, count in votes.most_common(1) if 2 * count > len(inside)), None)


def _namesake(timeline: Timeline, path: str, position: int) -> str | None:
    """Find a deleted file's successor: the only file of that name, else one beside it of the same stem."""
    if path.endswith("/"):
        return None
    name = posixpath.basename(path)
    alike = timeline.present.get(name, [])
    # Where many files have had a name, such as `index.ts`, the last one is no successor.
    was_unique = set(timeline.deleted.get(name, ())) <= {path, *alike}
    born = timeline.positions(path)[0]

    def is_younger(file: str) -> bool:
        return file in timeline.repository.paths and next(iter(timeline.positions(file)), born) > born

    if (
        len(alike) == 1
        and is_younger(alike[0])
        and (was_unique or timeline.positions(alike[0])[0] == position)
    ):
        return alike[0]
    stem, extension = posixpath.splitext(path)
    kin = next((family for family in map(str.split, _KINDS) if extension[1:] in family), [])
    rewritten = [file for other in kin if is_younger(file := f"{stem}.{other}")]
    return rewritten[0] if len(rewritten) == 1 else None
