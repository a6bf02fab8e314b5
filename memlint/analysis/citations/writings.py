"""In which commits a memory came to cite each thing. This is blame for citations, and not for lines."""

from msgspec import Struct

from memlint.analysis.history.timeline import Timeline
from memlint.parse.citations import find_citations
from memlint.parse.secrets import mask
from memlint.system.commit_log import Change

# This much of the text before a citation tells one mention of it from another.
_CONTEXT = 16
# A memory with no more versions than this is quickly read again.
_FEW_VERSIONS = 2
UNCOMMITTED = ""


class Writings(Struct, array_like=True):
    # The commits that made the memory's versions, oldest first.
    versions: list[str] = []
    # By citation, each commit that added a mention of it, oldest first.
    commits: dict[str, list[str]] = {}


def writings_of(timeline: Timeline, path: str, text: str) -> Writings:
    """Trace when a memory's citations were written.

    `text` is the memory as it is now. Editing other words of a line does not write its citation again.
    """
    changes = [change for change in timeline.lineage(path) if change.position < timeline.now][::-1]
    versions = [timeline.log.ids[change.position] for change in changes]
    side = "past" if timeline.repository.is_commit else ""
    writings = timeline.memo.get(f"writings {path}", side, Writings)
    if writings is None or writings.versions != versions[: len(writings.versions)]:
        writings = Writings()
    known, writings.versions = len(writings.versions), versions
    before = (_lines(timeline, changes[known - 1]) if known else None) or set()
    for commit, change in zip(versions[known:], changes[known:], strict=True):
        if (lines := _lines(timeline, change)) is not None:
            _add(writings, commit, before, lines)
            before = lines
    if len(versions) > max(known, _FEW_VERSIONS):
        timeline.memo.put(f"writings {path}", side, writings)
    _add(writings, UNCOMMITTED, before, set(text.splitlines()))
    return writings


def _lines(timeline: Timeline, change: Change) -> set[str] | None:
    data = timeline.read(change.new)
    return None if data is None else set(data.decode("utf-8-sig", "replace").splitlines())


def _add(writings: Writings, commit: str, before: set[str], after: set[str]) -> None:
    if added := _mentions(after - before):
        for cited in {cited for cited, _ in added - _mentions(before - after)}:
            writings.commits.setdefault(cited, []).append(commit)


def _mentions(lines: set[str]) -> set[tuple[str, str]]:
    # Nothing of a line that holds a secret is kept.
    text = "\n".join(lines.intersection(mask("\n".join(lines)).split("\n")))
    return {
        (one.text, text[max(one.start - _CONTEXT, 0) : one.start].rpartition("\n")[2])
        for one in find_citations(text)
    }
