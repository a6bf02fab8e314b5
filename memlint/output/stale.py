"""The stale report as text, Markdown, CSV and JSON."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from memlint.output.json import to_json
from memlint.output.terminal import Painter, Style, aligned, visible
from memlint.parse.names import fold
from memlint.parse.quoting import counted, listing
from memlint.queries.stale import NEAREST_DEPENDENTS, StaleRow

Section = tuple[str, list[StaleRow]]
STYLES: dict[str, Style] = {"stale": "error", "drifted": "warning", "due": "warning", "unknown": "dim"}
_OLDEST = 5
_MOST_EVIDENCE = 4
# Unless all are asked for, the lines of all sections together.
_MOST_LINES = 150
_BASES = {
    "last-verified": "verified",
    "last_accessed": "accessed",
    "git": "committed",
    "mtime": "file modified",
}
_CSV_COLUMNS = (
    "name",
    "path",
    "type",
    "owner",
    "status",
    "basis",
    "age_days",
    "staleness_days",
    "overdue_days",
)


def render(
    rows: list[StaleRow],
    today: date,
    format: str,
    *,
    colour: bool = False,
    everything: bool = False,
    handles: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """Write the stale list in a format.

    With `everything`, text lists what it otherwise only counts. `handles` is by folded owner.
    """
    if format == "json":
        return to_json({"today": today, "memories": rows})
    if format == "csv":
        return _csv(rows)
    if format == "markdown":
        return _markdown(rows, today, handles or {})
    return _text(rows, today, Painter(colour), everything)


def _text(rows: list[StaleRow], today: date, paint: Painter, everything: bool) -> str:
    drifted = [row for row in rows if row.drift]
    old = [row for row in rows if not everything and _is_only_old(row)]
    old = old if len(old) > _OLDEST else []
    counted_only = set(map(id, old))
    sections = [
        ("Cited code has changed" + (f": {owner}" if group[0].owner else ""), group)
        for owner, group in _by_owner(drifted).items()
    ]
    sections += _by_owner([row for row in rows if not row.drift and id(row) not in counted_only]).items()
    if old:
        oldest = sorted(old, key=lambda row: -(row.age_days or 0))[:_OLDEST]
        title = f"Only old, by a default limit: {len(old):,} memories. The oldest follow, and --all lists all"
        sections.append((title, oldest))

    wanted = sum(len(group) for _, group in sections)
    sections = sections if everything else _shortened(sections)
    listed = [row for _, group in sections for row in group]
    cells = iter(aligned([(state_of(row), row.path, age_of(row)) for row in listed], 80))
    lines = []
    for title, group in sections:
        lines.append(paint(_without_command(visible(title)), "bold"))
        for row in group:
            state, path, age = next(cells)
            lines.append(f"  {paint(state, STYLES.get(state_of(row), 'good'))}  {path}  {age}")
            margin = " " * (len(state) + 4)
            lines += [f"{margin}↳ {visible(note)}" for note in _evidence(row, everything)]
            if row.dependents:
                lines.append(margin + paint(f"↳ needed by {visible(dependents_of(row, 5))}", "dim"))
        lines.append("")
    if left_out := wanted - len(listed):
        lines.append(
            f"{counted(left_out, 'more memory is', 'more memories are')} not shown: --all lists all."
        )
    return "\n".join([*lines, _totals(rows, today)]) + "\n"


def _shortened(sections: list[Section]) -> list[Section]:
    """Take the first rows of each section, as many as fit on a few screens."""
    ranked = sorted((rank, at) for at, (_, group) in enumerate(sections) for rank in range(len(group)))
    lines, kept = 0, Counter[int]()
    for rank, at in ranked:
        row = sections[at][1][rank]
        # A section's first row brings its title and a blank line.
        lines += (1 if rank else 3) + len(_evidence(row)) + bool(row.dependents)
        if lines > _MOST_LINES:
            break
        kept[at] += 1
    return [(title, group[: kept[at]]) for at, (title, group) in enumerate(sections) if kept[at]]


def _markdown(rows: list[StaleRow], today: date, handles: Mapping[str, Sequence[str]]) -> str:
    lines = ["# Memories to verify", "", _totals(rows, today)]
    for owner, group in _by_owner(rows).items():
        lines += [
            "",
            " ".join([f"## {_escaped(owner)}", *handles.get(fold(owner), ())]),
            "",
            "| Status | Memory | File | Age | Needed by | Cited code |",
            "|---" * 6 + "|",
        ]
        for row in group:
            cells = map(_escaped, (state_of(row), row.name, row.path, age_of(row), dependents_of(row, 5)))
            evidence = "<br>".join(_escaped(note.replace("`", "")) for note in _evidence(row))
            lines.append(f"| {' | '.join([*cells, evidence])} |")
    return "\n".join(lines) + "\n"


def _csv(rows: list[StaleRow]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([*_CSV_COLUMNS, "dependents", "drift"])
    for row in rows:
        drift = "; ".join(
            dict.fromkeys(
                f"{one.path} ({one.change}{f' to {one.to}' if one.to else ''})" for one in row.drift
            )
        )
        writer.writerow(
            map(_cell, [*(getattr(row, key) for key in _CSV_COLUMNS), "; ".join(row.dependents), drift])
        )
    return output.getvalue()


def _by_owner(rows: list[StaleRow]) -> dict[str, list[StaleRow]]:
    """The owner of the worst memory comes first."""
    groups: dict[str, list[StaleRow]] = {}
    for row in rows:
        groups.setdefault(row.owner or "No owner", []).append(row)
    return groups


def state_of(row: StaleRow) -> str:
    return "drifted" if row.drift and row.status != "stale" else row.status


def age_of(row: StaleRow) -> str:
    if row.age_days is None:
        return "no usable date"
    since = _BASES.get(row.basis or "", row.basis)
    age = f"{since} {counted(row.age_days, 'day')} ago" if row.age_days else f"{since} today"
    if row.staleness_days is None:
        return f"{age}, and its type or `staleness-days` gives no limit"
    if row.status == "stale":
        return f"{age}, {row.overdue_days:,} over its limit of {row.staleness_days:,}"
    if row.status == "never":
        return age
    return f"{age}, stale in {counted(row.staleness_days - row.age_days + 1, 'day')}"


def dependents_of(row: StaleRow, most: int) -> str:
    if len(row.dependents) == NEAREST_DEPENDENTS:
        return f"{', '.join(row.dependents[:most])} and at least {NEAREST_DEPENDENTS - most} more"
    return listing(row.dependents, most=most)


def _is_only_old(row: StaleRow) -> bool:
    """Nobody chose this memory's date or its limit, and nothing shows that it is wrong."""
    return (
        row.status in ("stale", "due")
        and row.basis in ("git", "mtime")
        and not (row.drift or row.has_own_limit)
    )


def _evidence(row: StaleRow, everything: bool = False) -> list[str]:
    """What is proved wrong comes before what has only changed."""
    notes = [f"line {one.line}: {one.message}" for one in sorted(row.drift, key=lambda one: not one.is_wrong)]
    if everything or len(notes) <= _MOST_EVIDENCE + 1:
        return notes
    return [*notes[:_MOST_EVIDENCE], f"and {len(notes) - _MOST_EVIDENCE:,} more"]


def _totals(rows: list[StaleRow], today: date) -> str:
    counts = ", ".join(f"{count:,} {state}" for state, count in Counter(map(state_of, rows)).items())
    return f"As of {today}: {counts or 'nothing needs verifying'}."


def _without_command(line: str) -> str:
    return f"'{line}'" if line.startswith("::") else line


def _escaped(text: str) -> str:
    """Escape a text for Markdown.

    An underscore inside a word starts no emphasis, and paths are full of them.
    """
    text = re.sub(r"[\\`*\[\]|~#$!]|(?<![^\W_])_|_(?![^\W_])", lambda mark: f"\\{mark[0]}", visible(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _cell(value: object) -> object:
    """Make a value safe for CSV. A spreadsheet runs a cell that opens with one of these as a formula."""
    if not isinstance(value, str):
        return value
    return (
        f"'{visible(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else visible(value).lstrip()
    )
