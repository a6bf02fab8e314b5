"""Reading YAML whose only fault is a value that needs quotes, such as `description: Rule: do this`."""

import re
from collections.abc import Iterator

from memlint.model.syntax import Node, Text
from memlint.parse.fences import PROSE_KEYS, without_comment
from memlint.parse.yaml_tree import YamlError, YamlTree, parse_yaml

_MAX_REPAIRS = 20
_LOOK_BACK = 50
_LINE = r"""( *+)(?:([\w-][\w ?()-]*+):[ \t]++|- ++(?=["'`@%*]))(\S.*)"""


def repair(source: str, offset: int, error: YamlError) -> tuple[YamlTree, list[Text]] | None:
    """The tree that quoting some values would give, and those values. None if that is not enough."""
    repairs: list[Text] = []
    at, over_limit = error.offset, error.over_limit
    while not over_limit and len(repairs) < _MAX_REPAIRS:
        span = _culprit(source, at - offset)
        if span is None:
            return None
        start, end = span
        repairs.append(Text(_meant(source[start:end]), start + offset, end + offset))
        # A filler of the same length keeps every other offset true.
        source = source[:start] + "x" * (end - start) + source[end:]
        try:
            tree = parse_yaml(source, offset)
        except YamlError as next_error:
            at, over_limit = next_error.offset, next_error.over_limit
        else:
            return (tree, sorted(repairs, key=lambda text: text.start)) if _restore(tree, repairs) else None
    return None


def _culprit(source: str, at: int) -> tuple[int, int] | None:
    """The nearest one-line value, at or before `at`, that is no YAML even on its own."""
    start = source.rfind("\n", 0, min(at, len(source) - 1)) + 1
    for _ in range(_LOOK_BACK):
        if line := re.compile(_LINE).match(source, start):
            indent, key, value = line[1], line[2], without_comment(line[3])
            continued = re.compile(rf"\n(?:\r?\n)*{indent}[ \t]+[^\s#]").match(source, line.end())
            if not continued and _is_text(key, value) and not _parses(value):
                return line.start(3), line.start(3) + len(value)
        if start == 0:
            break
        start = source.rfind("\n", 0, start - 1) + 1
    return None


def _is_text(key: str | None, value: str) -> bool:
    """Prose may open with a bracket or a dash, and a path pattern with braces. Else it is a broken list."""
    if re.match(r"\{[^{}:]*\}[/.*]", value):
        return True
    if value.startswith(("[", "{")):
        return key in PROSE_KEYS and ("]" in value or "}" in value)
    return key in PROSE_KEYS or not re.match(r"""- |("[^"]*"|'[^']*'), *["']""", value)


def _parses(value: str) -> bool:
    try:
        parse_yaml(f"key: {value}")
    except YamlError:
        return False
    return True


def _meant(typed: str) -> str:
    """Give the text that a faulty value was meant to be.

    In `"C:\\Users"` the quotes are YAML's; in `"a" or "b"` they are part of the text.
    """
    quote, inside = typed[0], typed[1:-1]
    enclosed = quote in "\"'" and len(typed) > 1 and typed.endswith(quote)
    only_apostrophes = quote == "'" and not re.search(r"(?<!\w)'|'(?!\w)", inside)
    return inside if enclosed and (quote not in inside or only_apostrophes) else typed


def _restore(tree: YamlTree, repairs: list[Text]) -> bool:
    """Put the real values where the fillers are. False if one turned out to be no value of its own."""
    waiting = {text.span: text.text for text in repairs}
    for node in _scalars(tree.root):
        if node.span in waiting:
            node.value, node.style = waiting.pop(node.span), '"'
    return not waiting


def _scalars(node: Node | None) -> Iterator[Node]:
    if node is None:
        return
    if isinstance(node.value, dict | list):
        for item in node.value.values() if isinstance(node.value, dict) else node.value:
            yield from _scalars(item)
    else:
        yield node
