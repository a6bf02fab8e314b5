"""The stale report as text, Markdown, CSV and JSON."""

import csv
import io
import re
from collections import Counter
from datetime import date

from memlint.output.json import to_json
from memlint.output.terminal import Painter, Style, aligned, visible
from memlint.parse.quoting import counted, listing
from memlint.queries.stale import NEAREST_DEPENDENTS, StaleRow

_STYLES: dict[str, Style] = {"stale": "error", "drifted": "warning", "due": "warning", "unknown": "dim"}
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


def render(rows: list[StaleRow], today: date, format: str, *, colour: bool = False) -> str:
    if format == "json":
        return to_json({"today": today, "memories": rows})
    if format == "csv":
        return _csv(rows)
    return _markdown(rows, today) if format == "markdown" else _text(rows, today, Painter(colour))


def _text(rows: list[StaleRow], today: date, paint: Painter) -> str:
    lines = []
    cells = dict(
        zip(map(id, rows), aligned([(_state(row), row.path, _age(row)) for row in rows], 80), strict=True)
    )
    for owner, group in _by_owner(rows).items():
        lines.append(paint(_without_command(visible(owner)), "bold"))
        for row in group:
            state, path, age = cells[id(row)]
            lines.append(f"  {paint(state, _STYLES.get(_state(row), 'good'))}  {path}  {age}")
            notes = [f"cites {_drift(row)}"] if row.drift else []
            notes += [f"needed by {_dependents(row, 5)}"] if row.dependents else []
            lines += [f"  {' ' * len(state)}  {paint(f'↳ {visible(note)}', 'dim')}" for note in notes]
        lines.append("")
    return "\n".join([*lines, _totals(rows, today)]) + "\n"


def _markdown(rows: list[StaleRow], today: date) -> str:
    lines = ["# Memories to verify", "", _totals(rows, today)]
    for owner, group in _by_owner(rows).items():
        lines += [
            "",
            f"## {_escaped(owner)}",
            "",
            "| Status | Memory | File | Age | Needed by | Cites |",
            "|---" * 6 + "|",
        ]
        for row in group:
            cells = (_state(row), row.name, row.path, _age(row), _dependents(row, 5), _drift(row))
            lines.append(f"| {' | '.join(map(_escaped, cells))} |")
    return "\n".join(lines) + "\n"


def _csv(rows: list[StaleRow]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([*_CSV_COLUMNS, "dependents", "drift"])
    for row in rows:
        drift = "; ".join(f"{one.path} ({one.change})" for one in row.drift)
        writer.writerow(
            map(_cell, [*(getattr(row, key) for key in _CSV_COLUMNS), "; ".join(row.dependents), drift])
        )
    return output.getvalue()


def _by_owner(rows: list[StaleRow]) -> dict[str, list[StaleRow]]:
    """The owner of the worst memory comes first."""
    groups: dict[str, list[StaleRow]] = {}
    spellings: dict[str, str] = {}
    for row in rows:
        owner = row.owner or "No owner"
        groups.setdefault(spellings.setdefault(owner.casefold(), owner), []).append(row)
    return groups


def _state(row: StaleRow) -> str:
    return "drifted" if row.drift and row.status != "stale" else row.status


def _age(row: StaleRow) -> str:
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


def _dependents(row: StaleRow, most: int) -> str:
    if len(row.dependents) == NEAREST_DEPENDENTS:
        return f"{', '.join(row.dependents[:most])} and at least {NEAREST_DEPENDENTS - most} more"
    return listing(row.dependents, most=most)


def _drift(row: StaleRow) -> str:
    return listing([f"{one.path} ({one.change} since)" for one in row.drift], most=5)


def _totals(rows: list[StaleRow], today: date) -> str:
    counts = ", ".join(f"{count:,} {state}" for state, count in Counter(map(_state, rows)).items())
    return f"As of {today}: {counts or 'nothing needs verifying'}."


def _without_command(line: str) -> str:
    return f"'{line}'" if line.startswith("::") else line


def _escaped(text: str) -> str:
    """An underscore inside a word starts no emphasis, and paths are full of them."""
    text = re.sub(r"[\\`*\[\]|~#$!]|(?<![^\W_])_|_(?![^\W_])", lambda mark: f"\\{mark[0]}", visible(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that opens with one of these as a formula."""
    if not isinstance(value, str):
        return value
    return (
        f"'{visible(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else visible(value).lstrip()
    )
