"""Findings for a person to read."""

from collections import Counter
from collections.abc import Iterator

from memlint.model.finding import SEVERITIES, Finding, Result, StoreSummary
from memlint.output.terminal import Painter, visible, width
from memlint.parse.quoting import counted, listing

# Of one rule, unless all are asked for.
MOST_WARNINGS = 10
_MOST_STORES = 4


def render(result: Result, *, verbose: bool = False, colour: bool = False) -> str:
    paint = Painter(colour)
    blocks = []
    warnings: Counter[str] = Counter()
    for finding in result.findings:
        warnings[finding.rule] += finding.severity == "warning"
        repeats = finding.severity == "warning" and warnings[finding.rule] > MOST_WARNINGS
        if verbose or not (repeats or finding.severity == "info"):
            blocks.append("\n".join(_block(finding, paint)))
    unlisted = {rule: count - MOST_WARNINGS for rule, count in warnings.items() if count > MOST_WARNINGS}
    if unlisted and not verbose:
        blocks.append(
            "\n".join(f"… and {count:,} more `{rule}` warnings" for rule, count in unlisted.items())
        )
    hidden = not verbose and (bool(unlisted) or result.count("info") > 0)
    return "\n\n".join([*blocks, summary(result, paint, hidden=hidden)]) + "\n"


def summary(result: Result, paint: Painter, *, hidden: bool = False) -> str:
    counts = [paint(counted(count, level), level) for level in SEVERITIES if (count := result.count(level))]
    verdict = ", ".join(counts) or paint("no problems", "good")
    known = f" ({result.known:,} known, not shown)" if result.known else ""
    lines = [f"Checked {visible(_checked(result))}: {verdict}{known}."]
    if hidden:
        lines[0] += " Add -v to list them all."
    tiers: Counter[str] = sum((Counter(store.tiers) for store in result.stores), Counter())
    if tiers:
        lines.append("Tiers: " + ", ".join(f"{count:,} {tier}" for tier, count in tiers.items()) + ".")
    fixes = Counter(finding.fix for finding in result.findings)
    if fixes["safe"] and fixes["unsafe"]:
        lines.append(f"--fix would mend {fixes['safe']:,}, and --unsafe-fixes {fixes['unsafe']:,} more.")
    elif fixes["safe"]:
        lines.append(f"--fix would mend {fixes['safe']:,}.")
    elif fixes["unsafe"]:
        lines.append(f"--fix --unsafe-fixes would mend {fixes['unsafe']:,}.")
    return "\n".join(lines)


def headline(finding: Finding, paint: Painter) -> str:
    # CI runners take a line that opens with `::` for a command.
    path = f"./{finding.path}" if finding.path.lstrip().startswith("::") else finding.path
    place = paint(f"{visible(path)}:{finding.line}:{finding.column}:", "bold")
    return (
        f"{place} {paint(f'{finding.severity}[{finding.rule}]', finding.severity)} {visible(finding.message)}"
    )


def _block(finding: Finding, paint: Painter) -> Iterator[str]:
    yield headline(finding, paint)
    margin = " " * (len(str(finding.line)) + 2)
    if excerpt := visible(finding.excerpt):
        cut = "…" if finding.excerpt_column > 1 else ""
        start = finding.column - finding.excerpt_column
        end = (
            finding.end_column - finding.excerpt_column if finding.end_line == finding.line else len(excerpt)
        )
        marks = paint("^" * max(width(excerpt[start:end]), 1), finding.severity)
        yield f"  {paint(f'{finding.line} |', 'dim')} {cut}{excerpt}"
        yield f"{margin} {paint('|', 'dim')} {' ' * width(cut + excerpt[:start])}{marks}"
    else:
        margin = " "
    for related in finding.related:
        place = f"{visible(related.path)}:{related.line}:{related.column}"
        yield f"{margin} {paint('=', 'dim')} {place}: {visible(related.message)}"
    if finding.help:
        yield f"{margin} {paint('=', 'dim')} {paint('help:', 'bold')} {visible(finding.help)}"


def _checked(result: Result) -> str:
    parts = [_stores(list(result.stores))] if result.stores else []
    others = list(result.other_files)
    if others:
        parts.append(listing(others) if len(others) <= 2 else counted(len(others), "schema"))
    return " and ".join(parts)


def _stores(stores: list[StoreSummary]) -> str:
    files = counted(sum(store.files for store in stores), "file")
    if len(stores) == 1:
        return f"{files} in {stores[0].path} ({stores[0].dialect})"
    dialects = Counter(store.dialect for store in stores)
    if len(stores) > _MOST_STORES or len(dialects) == 1:
        return f"{files} in {len(stores):,} stores ({', '.join(dialects)})"
    return f"{files} in {listing([f'{store.path} ({store.dialect})' for store in stores])}"
