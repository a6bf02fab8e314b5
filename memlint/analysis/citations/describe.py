"""Say what happened to each thing that a memory cites, and how to correct the memory."""

from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from memlint.analysis.citations.lines import LineFate, LineFinder
from memlint.analysis.citations.mentions import Mention
from memlint.analysis.citations.origins import Origin
from memlint.analysis.citations.paths import Fate, Target, fate_of, is_only_empty, new_spelling
from memlint.analysis.citations.symbols import Symbols
from memlint.analysis.history.timeline import Timeline
from memlint.model.evidence import Drift, Evidence, FileChange
from memlint.model.fix import Replace
from memlint.parse.citations import split_lines
from memlint.parse.links import without_line
from memlint.parse.quoting import quoted

_LONG = 120


def describe(
    timeline: Timeline, symbols: Symbols, lines: LineFinder, folder: str, origins: list[Origin]
) -> list[Evidence]:
    """List the evidence against one memory's citations. `folder` holds the memory."""
    found = []
    numbered: dict[str, list[Origin]] = {}
    for origin in (one for one in origins if one.kind == "line"):
        numbered.setdefault(origin.path, []).append(origin)
    for origin in origins:
        if origin.kind == "path":
            found += _dead_path(timeline, lines, folder, origin, numbered.get(origin.path, []))
        elif origin.kind == "symbol":
            found += _dead_symbol(timeline, symbols, origin)
        elif timeline.exists(origin.path):
            found += _moved_line(timeline, lines, origin)
    return sorted(found, key=lambda evidence: evidence.span)


def commit_and_date(timeline: Timeline, position: int) -> tuple[str | None, date | None]:
    commit = timeline.commit(position)
    return commit, date.fromordinal(timeline.log.days[position]) if commit else None


def _dead_path(
    timeline: Timeline, lines: LineFinder, folder: str, origin: Origin, numbered: list[Origin]
) -> list[Evidence]:
    fate = fate_of(timeline, origin.path)
    if fate is None or (origin.path.endswith("/") and not fate.to and is_only_empty(timeline, origin.path)):
        return []
    to, first = None if origin.is_ambiguous else fate.to, origin.mentions[0]
    drift = _path_drift(timeline, origin.path, Fate(fate.position, to), first.cited, first.line)
    if to is None:
        return [_evidence(drift, origin)]
    edits = {
        one.start: [Replace((one.start, one.end), new_spelling(one.cited, origin.path, to, folder, timeline))]
        for one in origin.mentions
    }
    corrected = edits[first.start][0].text
    # A new path with an old number would look newly written, so the two are corrected together or not at all.
    for cited_line in numbered:
        line_fate = _line_fate(lines, cited_line, to)
        for one in (one for one in cited_line.mentions if one.start in edits):
            if line_fate.state in ("moved", "removed") and not line_fate.to:
                return [_evidence(drift, origin, corrected)]
            edits[one.start] += _renumber(one, line_fate)
    return [_evidence(drift, origin, corrected, [edit for some in edits.values() for edit in some])]


def link_drift(timeline: Timeline, target: str, meanings: list[str]) -> Drift | None:
    """Say what happened to the first of the paths that a broken link may mean, of those that git ever had."""
    for meaning in meanings:
        meaning = without_line(meaning).rstrip("/")
        for path in Target(meaning, True, False).among(timeline.deleted):
            if fate := fate_of(timeline, path):
                return _path_drift(timeline, path, fate, target, 0)
    return None


def _path_drift(timeline: Timeline, path: str, fate: Fate, cited: str, line: int) -> Drift:
    what = f"{quoted(cited, _LONG)} was " + (f"moved to {quoted(fate.to, _LONG)}" if fate.to else "deleted")
    change: FileChange = "moved" if fate.to else "deleted"
    return Drift(path, change, fate.to, "path", cited, line, what, *commit_and_date(timeline, fate.position))


def _dead_symbol(timeline: Timeline, symbols: Symbols, origin: Origin) -> list[Evidence]:
    first = origin.mentions[0]
    if (removal := symbols.removal(first.cited, origin.path)) is None:
        return []
    path, position = removal
    what = f"{quoted(first.cited, _LONG)} was removed from {quoted(path, _LONG)}"
    change: FileChange = "modified" if timeline.exists(path) else "deleted"
    drift = Drift(
        path, change, None, "symbol", first.cited, first.line, what, *commit_and_date(timeline, position)
    )
    return [_evidence(drift, origin)]


def _moved_line(timeline: Timeline, lines: LineFinder, origin: Origin) -> list[Evidence]:
    first, fate = origin.mentions[0], _line_fate(lines, origin, origin.path)
    if fate.state not in ("moved", "removed", "edited"):
        return []
    what = {"moved": "was moved", "removed": "was removed", "edited": "was changed"}[fate.state]
    if fate.state == "moved" and fate.to:
        numbers = fate.to.lstrip(":#").replace("L", "")
        what = f"is now on {'line' if numbers.isdigit() else 'lines'} {numbers}; it moved"
    position = timeline.position_of.get(fate.commit, timeline.now)
    what = f"the code cited as {quoted(first.cited, _LONG)} {what}"
    drift = Drift(
        origin.path,
        "modified",
        None,
        "line",
        first.cited,
        first.line,
        what,
        *commit_and_date(timeline, position),
    )
    if fate.state == "edited":
        return [_evidence(replace(drift, is_wrong=False), origin)]
    edits = [edit for one in origin.mentions for edit in _renumber(one, fate)]
    return [_evidence(drift, origin, split_lines(first.cited)[0] + edits[0].text if edits else None, edits)]


def _evidence(
    drift: Drift, origin: Origin, corrected: str | None = None, edits: Sequence[Replace] = ()
) -> Evidence:
    first = origin.mentions[0]
    other_lines = sorted({one.line for one in origin.mentions} - {first.line})
    return Evidence(drift, (first.start, first.end), other_lines, corrected, tuple(edits))


def _line_fate(lines: LineFinder, origin: Origin, path: str) -> LineFate:
    return lines.fate(origin.commit, origin.path, path, split_lines(origin.mentions[0].cited)[1])


def _renumber(mention: Mention, fate: LineFate) -> list[Replace]:
    numbers = split_lines(mention.cited)[1]
    if not fate.to or fate.to == numbers:
        return []
    return [Replace((mention.end - len(numbers), mention.end), fate.to)]
