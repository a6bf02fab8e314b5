"""What a memory's doubtful citations meant when they were written."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from memlint.analysis.citations.mentions import Mention, present_mentions
from memlint.analysis.citations.symbols import Symbols
from memlint.analysis.citations.writings import UNCOMMITTED, writings_of
from memlint.analysis.history.timeline import Timeline
from memlint.parse.citations import Kind
from memlint.system.commit_log import NO_PARENT


class Suspects(Struct):
    """The citations of one memory that may have rotted. All that its origins depend on is here."""

    # The memory's path in the repository, or nothing if git has no history of it.
    path: str
    stamp: str
    # By citation, the files and folders that it may have meant.
    paths: dict[str, list[str]]
    lines: dict[str, list[str]]
    symbols: list[str]
    # The commits that were the last at the memory's own dates.
    dated: list[str]
    # The commit whose lines it cites, where git has no history of the memory.
    lines_at: str | None
    # For a sub-index, the path of the index that its lines may have been moved from.
    index: str


class Origin(Struct, array_like=True):
    """Something that the code had when a memory cited it."""

    kind: Kind
    commit: str
    # The file or folder that it was, or was in.
    path: str
    mentions: list[Mention]
    # Whether the citation could have meant another as well.
    is_ambiguous: bool = False


def find_origins(
    timeline: Timeline,
    symbols: Symbols,
    memories: Sequence[tuple[Suspects, Callable[[], str]]],
    progress: Callable[[int, int], None] | None,
) -> Iterator[list[Origin]]:
    """Take each memory's suspects, and a function that reads its text."""
    written = []
    for suspects, read in memories:
        written.append(_written(timeline, suspects, read()))
        if progress:
            progress(len(written), len(memories))
    wanted = {
        (commit, name)
        for (suspects, _), commits in zip(memories, written, strict=True)
        for name in suspects.symbols
        for commit in commits[name]
    }
    definers = symbols.definers(wanted, progress)
    for (suspects, read), commits in zip(memories, written, strict=True):
        # By what is cited: its origin, and the spellings of it.
        found: dict[str, tuple[Origin, list[str]]] = {}
        for cited, candidates in suspects.paths.items():
            if origin := _file(timeline, "path", commits[cited], candidates):
                found.setdefault(cited if origin.is_ambiguous else f"/{origin.path}", (origin, []))[1].append(
                    cited
                )
        for cited, candidates in suspects.lines.items():
            origin = _file(timeline, "line", commits[cited], candidates)
            if origin and not origin.is_ambiguous:
                found[cited] = origin, [cited]
        for name in suspects.symbols:
            if commit := next((commit for commit in commits[name] if (commit, name) in definers), None):
                found[name] = Origin("symbol", commit, definers[commit, name], []), [name]
        if found:
            groups = present_mentions(read(), [spellings for _, spellings in found.values()])
            for (origin, _), mentions in zip(found.values(), groups, strict=True):
                origin.mentions = mentions
        yield [origin for origin, _ in found.values() if origin.mentions]


def _written(timeline: Timeline, suspects: Suspects, text: str) -> dict[str, list[str]]:
    """For each citation, list the commits at which the memory may have seen it, newest first."""
    found = _written_in(timeline, suspects, suspects.path, text)
    if suspects.index:
        for cited, commits in _written_in(timeline, suspects, suspects.index, "").items():
            found[cited] = (commits or found[cited]) if cited in suspects.lines else found[cited] + commits
    return found


def _written_in(timeline: Timeline, suspects: Suspects, path: str, text: str) -> dict[str, list[str]]:
    names = [*suspects.paths, *suspects.symbols]
    if not path:
        at = [suspects.lines_at] if suspects.lines_at else []
        return dict.fromkeys(names, suspects.dated) | dict.fromkeys(suspects.lines, at)
    writings = writings_of(timeline, path, text)
    found = {}
    for cited in names:
        commits = writings.commits.get(cited, [])
        found[cited] = [
            timeline.log.head if commit == UNCOMMITTED else commit for commit in reversed(commits)
        ]
        # A new memory may be committed long after it was written. An edit that comes with a removal, though,
        # usually tells of that removal.
        if commits and commits[:1] == writings.versions[:1]:
            before = timeline.log.first_parents[timeline.position_of[commits[0]]]
            found[cited] += (
                suspects.dated if before == NO_PARENT else [timeline.log.ids[before], *suspects.dated]
            )
    for cited in suspects.lines:
        # An uncommitted number may count the lines of uncommitted code.
        last = writings.commits.get(cited, [UNCOMMITTED])[-1]
        found[cited] = (
            [] if last == UNCOMMITTED or timeline.is_cut_off(timeline.position_of[last]) else [last]
        )
    return found


def _file(timeline: Timeline, kind: Kind, commits: list[str], candidates: list[str]) -> Origin | None:
    for commit in commits:
        if paths := [path for path in candidates if timeline.objects.find(commit, path)]:
            return Origin(kind, commit, paths[0], [], len(paths) > 1)
    return None
