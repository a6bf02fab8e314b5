"""The frequency table of `schema infer`, and `schema drift`, as text."""

from memlint.parse.quoting import counted
from memlint.queries.schema_usage import Inference
from memlint.schema.evolution.drift import Drift
from memlint.schema.evolution.usage import COMMON, Usage, Use
from memlint.schema.model import Field

_MOST_LEFT_OUT = 10
_SPELLINGS = {"observation": "[{}]", "relation": "{} [[…]]", "frontmatter": "{}:"}


def render_frequencies(inference: Inference) -> str:
    usage = inference.usage
    kept = [pair for pair in inference.proposed if usage.share(pair[0]) >= COMMON]
    rare = inference.proposed[len(kept) :]
    rows = [
        (_SPELLINGS[use.source].format(use.name), use, field) for use, field in kept + rare[:_MOST_LEFT_OUT]
    ]
    width = max((len(label) for label, _, _ in rows), default=0)
    lines = [_heading(usage.memories, usage.type)]
    if inference.unreadable:
        lines[0] += f", without {inference.unreadable:,} whose frontmatter cannot be read"
    for label, use, field in rows:
        lines.append(
            f"  {label:<{width}}  {_frequency(use.count, usage.memories)}  {_outcome(usage, use, field)}"
        )
    if len(rare) > _MOST_LEFT_OUT:
        lines.append(f"  and {len(rare) - _MOST_LEFT_OUT:,} more below {COMMON:.0%}")
    return "\n".join(lines if rows else [*lines, "  They state no field to declare."]) + "\n"


def render_drift(drift: Drift) -> str:
    rows = [
        *(("+", name, "not in the schema") for name in drift.new),
        *(("-", name, "hardly used") for name in drift.dropped),
        *(
            ("~", name, f"now mostly {'a list' if name in drift.lists else 'one value'}")
            for name in drift.cardinality
        ),
    ]
    width = max((len(name) for _, name, _ in rows), default=0)
    lines = [
        f"  {mark} {name:<{width}}  {_frequency(drift.counts[name], drift.memories)}  {what}"
        for mark, name, what in rows
    ]
    return (
        "\n".join([_heading(drift.memories, drift.type), *(lines or ["  No drift from the schema."])]) + "\n"
    )


def _heading(memories: int, kind: str) -> str:
    return f"{counted(memories, 'memory', 'memories')} of type {kind}"


def _frequency(count: int, total: int) -> str:
    # Rounded down, so that 100% means all.
    return f"{count:>{len(str(total))}}/{total}  {100 * count // total:>3}%"


def _outcome(usage: Usage, use: Use, field: Field | None) -> str:
    if field:
        return f"{'required' if field.required else 'optional'} {field.type_name}"
    return "left out" if usage.share(use) < COMMON else "left out: the name is taken, or cannot be a field's"
