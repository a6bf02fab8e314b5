"""Findings for a person to read."""

from collections import Counter
from collections.abc import Iterator

from memlint.dialects import DIALECTS
from memlint.model.finding import SEVERITIES, Finding, Result, StoreSummary
from memlint.output.terminal import Painter, aligned, visible, width
from memlint.parse.quoting import counted, listing

# Unless all are asked for: the blocks of one rule, and the lines of all blocks together.
_MOST_BLOCKS = 10
_MOST_LINES = 150
# With more findings than this, a table by rule ends the output.
_LONG_RUN = 10
_MOST_STORES = 4


def render(result: Result, *, verbose: bool = False, colour: bool = False, infos: bool = False) -> str:
    paint = Painter(colour)
    if verbose:
        groups = [[finding] for finding in result.findings]
    else:
        groups = _shortened(_by_cause([one for one in result.findings if infos or one.severity != "info"]))
    blocks = ["\n".join(_block(group, paint)) for group in groups]
    hidden = len(result.findings) - sum(map(len, groups))
    if sum(infos or verbose or one.severity != "info" for one in result.findings) > _LONG_RUN:
        blocks.append(statistics(result, colour=colour).rstrip("\n"))
    is_whole = not hidden and all(len(group) == 1 for group in groups)
    return "\n\n".join([*blocks, summary(result, paint, hidden=not is_whole)]) + "\n"


def statistics(result: Result, *, colour: bool = False) -> str:
    """Count the findings by rule, worst and commonest first."""
    paint = Painter(colour)
    counts = Counter((finding.severity, finding.rule) for finding in result.findings)
    fixable = Counter((finding.severity, finding.rule) for finding in result.findings if finding.fix)
    rows = []
    for key in sorted(counts, key=lambda key: (SEVERITIES.index(key[0]), -counts[key], key[1])):
        option = "--fix" if result.rules[key[1]].fix == "safe" else "--fix --unsafe-fixes"
        share = "all" if fixable[key] == counts[key] else f"{fixable[key]:,}"
        rows.append((f"{counts[key]:>7,}", *key, f"{option} fixes {share}" if fixable[key] else ""))
    lines = (
        f"{count}  {paint(severity, row[1])}  {paint(rule, 'bold')}  {paint(fix, 'dim')}".rstrip()
        for row, (count, severity, rule, fix) in zip(rows, aligned(rows), strict=True)
    )
    return "".join(f"{line}\n" for line in lines)


def _by_cause(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = (finding.rule, finding.severity, finding.cause) if finding.cause else id(finding)
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def _shortened(groups: list[list[Finding]]) -> list[list[Finding]]:
    """Take the first of each rule, as many as fit on a few screens."""
    seen: Counter[tuple[str, str]] = Counter()
    ranked: list[tuple[int, int, int, list[Finding]]] = []
    for group in groups:
        key = group[0].rule, group[0].severity
        seen[key] += 1
        if seen[key] <= _MOST_BLOCKS:
            ranked.append((seen[key], SEVERITIES.index(group[0].severity), len(ranked), group))
    lines, kept = len(seen), []
    for _, _, position, group in sorted(ranked):
        lines += len(list(_block(group, Painter(False)))) + 1
        if lines > _MOST_LINES:
            break
        kept.append((position, group))
    return [group for _, group in sorted(kept)]


def summary(result: Result, paint: Painter, *, hidden: bool = False) -> str:
    counts = [paint(counted(count, level), level) for level in SEVERITIES if (count := result.count(level))]
    outcome = ", ".join(counts) or paint("no problems", "good")
    known = f" ({result.known:,} known, not shown)" if result.known else ""
    lines = [f"Checked {visible(_checked(result))}: {outcome}{known}."]
    if hidden:
        lines[0] += " Add -v to list them all."
    tiers: Counter[str] = sum((Counter(store.tiers) for store in result.stores), Counter())
    if tiers:
        lines.append("Tiers: " + ", ".join(f"{count:,} {tier}" for tier, count in tiers.items()) + ".")
    fixes = Counter(finding.fix for finding in result.findings)
    if fixes["safe"] and fixes["unsafe"]:
        lines.append(f"--fix would fix {fixes['safe']:,}, and --unsafe-fixes {fixes['unsafe']:,} more.")
    elif fixes["safe"]:
        lines.append(f"--fix would fix {fixes['safe']:,}.")
    elif fixes["unsafe"]:
        lines.append(f"--fix --unsafe-fixes would fix {fixes['unsafe']:,}.")
    return "\n".join(lines)


def headline(finding: Finding, paint: Painter) -> str:
    # CI runners take a line that opens with `::` for a command.
    path = f"./{finding.path}" if finding.path.lstrip().startswith("::") else finding.path
    place = paint(f"{visible(path)}:{finding.line}:{finding.column}:", "bold")
    return (
        f"{place} {paint(f'{finding.severity}[{finding.rule}]', finding.severity)} {visible(finding.message)}"
    )


def _block(group: list[Finding], paint: Painter) -> Iterator[str]:
    """Show findings that have one cause: the first in full, and the others in a line."""
    finding, *others = group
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
    elsewhere = list(dict.fromkeys(one.path for one in others if one.path != finding.path))
    if elsewhere:
        yield f"{margin} {paint('=', 'dim')} likewise in {visible(listing(elsewhere, most=3))}"
    if finding.help:
        yield f"{margin} {paint('=', 'dim')} {paint('help:', 'bold')} {visible(finding.help)}"
    for one in () if elsewhere else others[:_MOST_BLOCKS]:
        help = f" ({one.help})" if one.help and one.help != finding.help else ""
        yield f"{margin} {paint('=', 'dim')} also, on line {one.line}: {visible(one.message + help)}"


def _checked(result: Result) -> str:
    parts = [_stores(list(result.stores))] if result.stores else []
    others = list(result.other_files)
    if others:
        parts.append(listing(others) if len(others) <= 2 else counted(len(others), "schema"))
    return " and ".join(parts)


def _stores(stores: list[StoreSummary]) -> str:
    # A store without a folder of its own is known by its kind.
    parts = [counted(one.files, kind.noun) for one in stores if (kind := DIALECTS[one.dialect].scattered)]
    stores = [store for store in stores if not DIALECTS[store.dialect].scattered]
    return " and ".join([_folders(stores), *parts] if stores else parts)


def _folders(stores: list[StoreSummary]) -> str:
    total = sum(store.files for store in stores)
    files = counted(total, "file")
    if len(stores) == 1:
        place = f"{stores[0].path} ({stores[0].dialect})"
        return f"{files} in {place}" if total else f"{place}, which has no memories yet"
    dialects = Counter(store.dialect for store in stores)
    if len(stores) > _MOST_STORES or len(dialects) == 1:
        return f"{files} in {len(stores):,} stores ({', '.join(dialects)})"
    return f"{files} in {listing([f'{store.path} ({store.dialect})' for store in stores])}"
