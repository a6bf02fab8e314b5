"""Date a memory by the last commit that changed what it says."""

from memlint.analysis.history.timeline import Timeline
from memlint.parse.citations import statements


def last_rewritten(timeline: Timeline, path: str) -> int | None:
    """Give that commit's position, following renames. None for a file that was never committed."""
    positions = timeline.positions(path)
    if len(positions) == 1 and not timeline.renames(positions[0]):
        return positions[0] if positions[0] < timeline.now else None
    commit = timeline.memo.recall(
        f"rewritten {path}", timeline.stamp(path), str, lambda: _find(timeline, path)
    )
    return timeline.position_of.get(commit) if commit else None


def _find(timeline: Timeline, path: str) -> str:
    for change in timeline.lineage(path):
        if (commit := timeline.commit(change.position)) and change.old != change.new:
            if not change.old:
                return commit
            old, new = timeline.read(change.old), timeline.read(change.new)
            if old is None or new is None or _said(old) != _said(new):
                return commit
    return ""


def _said(data: bytes) -> str:
    return "".join(statements(data.decode("utf-8-sig", "replace")))
