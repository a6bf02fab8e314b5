"""`memlint show` as text."""

from collections.abc import Iterator, Sequence
from typing import Any

from memlint.output.terminal import Painter, aligned, visible
from memlint.parse.quoting import counted
from memlint.queries.show import Shown, ShownFreshness
from memlint.schema.memories.fit import Fit

Rows = Sequence[Sequence[str]]


def render(entries: list[Shown], *, colour: bool = False) -> str:
    paint = Painter(colour)
    return "\n".join("\n".join(_entry(entry, paint)) + "\n" for entry in entries)


def _entry(entry: Shown, paint: Painter) -> Iterator[str]:
    yield f"{paint(visible(entry.path), 'bold')}  {paint(_freshness(entry.freshness), 'dim')}"
    if entry.error:
        yield f"  {paint('error:', 'error')} {visible(entry.error)}"
    sections: dict[str, Rows] = {
        "Fields": [(key, _value(value)) for key, value in entry.fields.items()],
        "Observations": [(one.category, one.content + _context(one.context)) for one in entry.observations],
        "Links": [
            (one.type, f"{one.target}{_context(one.context)} → {one.resolved or 'nothing'}")
            for one in entry.relations
        ],
        "Linked from": [(path,) for path in entry.backlinks],
    }
    if entry.schema:
        sections[f"Schema {visible(entry.schema.schema)}"] = _fit(entry.schema)
    for title, rows in sections.items():
        if rows:
            yield f"  {paint(title, 'info')}"
            yield from (f"    | {'  '.join(cells)}".rstrip() for cells in aligned(rows, 24))


def _freshness(freshness: ShownFreshness) -> str:
    status = {"never": "never goes stale", "unknown": "freshness unknown"}.get(
        freshness.status, freshness.status
    )
    if freshness.age_days is None:
        return status
    limit = f", limit {freshness.staleness_days:,}" if (freshness.staleness_days or 0) > 0 else ""
    return f"{status} ({counted(freshness.age_days, 'day')} by {freshness.basis}{limit})"


def _fit(fit: Fit) -> Rows:
    lists = {
        "optional, absent": fit.missing_optional,
        "repeated": fit.repeated,
        "other observations": [f"{name} ×{count}" for name, count in fit.unmatched_observations.items()],
        "other relations": [f"{name} ×{count}" for name, count in fit.unmatched_relations.items()],
    }
    outcome = [("violation", message) for message in fit.violations] or [("valid", "yes")]
    return [*outcome, *((label, ", ".join(names)) for label, names in lists.items() if names)]


def _context(context: str | None) -> str:
    return f" ({context})" if context else ""


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_value(item)}" for key, item in value.items()) + "}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value).strip()
