"""The rules' own text: for `memlint rule`, and as the page docs/rules.md."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import fill, indent

from memlint.dialects import DIALECTS
from memlint.dialects.levels import RECORDS
from memlint.model.settings import Level
from memlint.output.terminal import Painter, aligned, visible
from memlint.rules.examples import TODAY
from memlint.rules.rule import Example, Rule
from memlint.rules.rule_set import RuleSet

_COLUMNS = (*DIALECTS, "records")
_WIDTH = 100


def levels_of(rule: Rule) -> dict[str, Level]:
    """Give the rule's default level wherever it applies."""
    levels = {name: rule.level_in(dialect) for name, dialect in DIALECTS.items()} | {
        "records": RECORDS.get(rule.id)
    }
    return {name: level for name, level in levels.items() if level}


def catalogue(rules: RuleSet, *, colour: bool = False) -> str:
    paint = Painter(colour)
    rows = aligned(
        [(rule.id, f"{rule.fix} fix" if rule.fix else "", rule.summary) for rule in rules.values()]
    )
    lines = [f"{paint(name, 'bold')}  {paint(fix, 'dim')}  {summary}" for name, fix, summary in rows]
    return "\n".join([*lines, "", "`memlint rule ID` explains one."]) + "\n"


def explanation(rule: Rule, *, colour: bool = False) -> str:
    paint = Painter(colour)
    parts = [
        f"{paint(rule.id, 'bold')}: {visible(rule.summary)}",
        *(fill(visible(text), _WIDTH) for text in rule.text.explanation),
    ]
    parts.append(fill(_facts(rule), _WIDTH))
    for title, example in _examples(rule):
        files = (f"{paint(name, 'dim')}\n{indent(_abridged(text), '  ')}" for name, text in example.items())
        parts.append(paint(f"{title}:", "info") + "\n" + indent("\n".join(files), "  "))
    return "\n\n".join(parts) + "\n"


def rules_page() -> str:
    for dialect in DIALECTS.values():
        for rule_id in dialect.rules.keys() - RuleSet().keys():
            raise ValueError(f"the dialect {dialect.name} names a rule that does not exist: {rule_id}")
    parts = [
        "# Rules",
        "<!-- Generated from the rules by `make generate`. -->",
        "Each rule's default severity, by dialect. [Configuration](configuration.md) changes it.\n"
        f"`memlint rule ID` prints an entry in the terminal. The examples are checked on {TODAY}.",
        "\n".join(_table()),
    ]
    for rule in RuleSet().values():
        parts += [
            f"## {rule.id}",
            rule.summary,
            *(fill(text, 110, break_on_hyphens=False) for text in rule.text.explanation),
        ]
        parts.append(_facts(rule))
        for title, example in _examples(rule):
            files = (f"==> {name} <==\n{_abridged(text)}" for name, text in example.items())
            parts.append(f"{title}:\n\n```text\n" + "\n".join(files) + "\n```")
    return "\n\n".join(parts) + "\n"


def _table() -> Iterator[str]:
    yield f"| Rule | {' | '.join(_COLUMNS)} | Fix |"
    yield "|---" * (len(_COLUMNS) + 2) + "|"
    for rule in RuleSet().values():
        severities = (levels_of(rule).get(column, "") for column in _COLUMNS)
        yield f"| [{rule.id}](#{rule.id}) | {' | '.join(severities)} | {rule.fix or ''} |"


def _facts(rule: Rule) -> str:
    dialects: dict[Level, list[str]] = {}
    for dialect, severity in levels_of(rule).items():
        dialects.setdefault(severity, []).append(dialect)
    severities = "; ".join(f"{severity} in {', '.join(names)}" for severity, names in dialects.items())
    fix = {"safe": " Fixed by `--fix`.", "unsafe": " Fixed by `--fix --unsafe-fixes`.", None: ""}[rule.fix]
    needs = {"repository": " It needs git.", "past": " It needs `--since` or `--tracked`.", None: ""}[
        rule.needs
    ]
    return f"Severity: {severities}.{fix}{needs}"


def _examples(rule: Rule) -> list[tuple[str, Example]]:
    """The good example shows only the files that differ from the bad one's."""
    fixed = {name: text for name, text in rule.good.items() if rule.bad.get(name) != text} or rule.good
    return [pair for pair in (("Committed", rule.before), ("Bad", rule.bad), ("Good", fixed)) if pair[1]]


def _abridged(text: str) -> str:
    lines = []
    for line, run in groupby(text.rstrip("\n").split("\n")):
        count = len(list(run))
        lines += [visible(line)] * count if count < 3 else [f"{visible(line)}    ({count} times)"]
    return "\n".join(lines)
