"""The edits that give a frontmatter field a value, in the file's own layout."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from memlint.model.syntax import Node, Text
from memlint.parse.edits import Edit, EditError, edited, is_alias, line_end
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.quoting import quoted, yaml_quoted, yaml_scalar

Scalar = str | int | float | date
Value = Scalar | list[str]
_ANCHOR = re.compile(r"(?:!\S*\s+)?&([^\s,\]}]+)")
# What Claude Code leaves at the top when it moves the other fields under `metadata`.
_NEVER_NESTED = frozenset({"name", "description", "metadata"})


def new_frontmatter(fields: Mapping[str, Value], newline: str = "\n") -> str:
    lines = (f"{key}: {_written(value)}" for key, value in fields.items())
    return newline.join(["---", *lines, "---", ""])


def set_fields(text: str, fields: Mapping[str, Value], *, nested: bool = False) -> str:
    """Give `text` these values. `nested` says that fields may also stand under `metadata`."""
    frontmatter = read_frontmatter(text)
    if frontmatter is None:
        return new_frontmatter(fields, line_end(text)) + text
    if frontmatter.error:
        raise EditError("its frontmatter is not valid YAML")
    for key, value in fields.items():
        if isinstance(value, list) and (cleared := _without_list(text, frontmatter, key, value, nested)):
            return set_fields(cleared, fields, nested=nested)
    edits = [
        edit for key, value in fields.items() for edit in _field_edits(text, frontmatter, key, value, nested)
    ]
    return edited(text, frontmatter, edits)


def substitute(text: str, frontmatter: Frontmatter | None, wanted: Iterable[tuple[Text, str]]) -> list[Edit]:
    """The edits that put each new text in place of a value, or of one item of a comma-separated value."""
    if frontmatter is None or frontmatter.root is None:
        raise EditError("its frontmatter is not valid YAML")
    scalars = sorted(_scalars(text, frontmatter.root), key=lambda found: found[0].start)
    values: dict[int, str] = {}
    edits = []
    for old, new in wanted:
        at = bisect_right(scalars, old.start, key=lambda found: found[0].start) - 1
        node, holder = scalars[at]
        if old.end > node.end:
            edits.append(_over_comment(text, old, new))
        else:
            values[at] = _with_item(values.get(at, str(node.value)), old.text, new, holder)
    for at, value in values.items():
        edits += _scalar_edits(text, frontmatter.root, *scalars[at], value)
    return edits


def _over_comment(text: str, old: Text, new: str) -> Edit:
    """Replace a value together with its comment.

    For a value that runs on into what YAML took for a comment.
    """
    start = len(text[: old.start].rstrip(" \t"))
    return Edit(start, old.end, f"{text[start : old.start]}{yaml_scalar(new)}", new)


def _with_item(value: str, old: str, new: str, holder: Node) -> str:
    if "," in new and "," not in old and isinstance(holder.value, dict):
        raise EditError(f"{quoted(new)} would be read as several values")
    items = value.split(",")
    if len(items) == 1 or old == value.strip():
        return new
    return ",".join(item.replace(old, new) if item.strip() == old else item for item in items)


def _field_edits(text: str, frontmatter: Frontmatter, key: str, value: Value, nested: bool) -> list[Edit]:
    root = frontmatter.root
    if root is None or root.start == root.end:
        line = f"{key}: {_written(value)}{line_end(text)}"
        return [Edit(frontmatter.end, frontmatter.end, line, _meaning(value), key)]
    if any(repeated.key == key for repeated in frontmatter.repeated):
        raise EditError(f"it has {quoted(key)} twice")
    mappings = _mappings(root, frontmatter, nested)
    present = [(mapping, node) for mapping in mappings if (node := _own(text, mapping).get(key))]
    if not present:
        return [_addition(text, _home(mappings, key), key, value)]
    present = [(mapping, node) for mapping, node in present if node.bare() != value]
    if any(isinstance(node.value, list | dict) for _, node in present):
        raise EditError(f"its {quoted(key)} is not a single value")
    return [edit for mapping, node in present for edit in _scalar_edits(text, root, node, mapping, value)]


def _mappings(root: Node, frontmatter: Frontmatter, nested: bool) -> list[Node]:
    metadata = frontmatter.fields.get("metadata") if nested else None
    return [root, metadata] if metadata and isinstance(metadata.value, dict) else [root]


def _without_list(
    text: str, frontmatter: Frontmatter, key: str, value: list[str], nested: bool
) -> str | None:
    """Make way for a list by emptying the field, if that holds another list."""
    assert frontmatter.root
    for depth, mapping in enumerate(_mappings(frontmatter.root, frontmatter, nested)):
        node = _own(text, mapping).get(key)
        if node and isinstance(node.value, list) and node.bare() != value:
            old = text[node.key_end : node.end].rstrip()
            if re.search(r"\s#", old):
                raise EditError(f"its {quoted(key)} has a comment, which would be lost")
            cleared = f"{text[: node.key_end]}: null{text[node.key_end + len(old) :]}"
            expected, after = frontmatter.root.bare(), read_frontmatter(cleared)
            (expected["metadata"] if depth else expected)[key] = None
            if after is None or after.error or after.root is None or after.root.bare() != expected:
                raise EditError(f"other fields depend on its {quoted(key)}")
            return cleared
    return None


def _meaning(value: Value) -> str | None:
    """Give the text that a scalar must read as."""
    if isinstance(value, list):
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def _scalar_edits(text: str, root: Node, node: Node, holder: Node, value: Value) -> list[Edit]:
    """The scalar's quotes, anchor and comment stay, and its aliases keep the old value."""
    if node.value is not None and node.value == _meaning(value):
        return []
    written = _written(value, node.style, bool(holder.style))
    old = text[node.start : node.end]
    edits = []
    if anchor := _ANCHOR.match(old):
        written = f"&{anchor[1]} {written}"
        kept = _written(node.value, in_flow=True) if node.style else str(node.value or "null")
        edits = [
            Edit(other.start, other.end, kept, node.value if isinstance(node.value, str) else None)
            for other, _ in _scalars(text, root)
            if text[other.start : other.end] == f"*{anchor[1]}" and other.value == node.value
        ]
    if not old:
        written = f" {written}" if text[node.start - 1] != " " else written
    elif node.style in ("|", ">") and not is_alias(node, text):
        if header_comment := re.match(r"[^\n#]*?(?<![ \t])([ \t]+#[^\r\n]*)", old):
            written += header_comment[1]
        written += re.sub(r"[ \t]", "", old[len(old.rstrip()) :])
    return [Edit(node.start, node.end, written, _meaning(value)), *edits]


def _scalars(text: str, holder: Node) -> Iterator[tuple[Node, Node]]:
    """Each scalar that is typed out in a collection, at any depth, with the collection that holds it."""
    assert isinstance(holder.value, list | dict)
    for node in holder.value.values() if isinstance(holder.value, dict) else holder.value:
        if not isinstance(node.value, list | dict):
            yield node, holder
        elif not is_alias(node, text):
            yield from _scalars(text, node)


def _written(value: object, style: str = "", in_flow: bool = False) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_written(item, in_flow=True) for item in value)}]"
    text = str(value)
    if isinstance(value, int | float):
        return text.lower()
    if style == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    if style == '"':
        return yaml_quoted(text)
    return text if isinstance(value, date) else yaml_scalar(text, in_flow=in_flow)


def _home(mappings: list[Node], key: str) -> Node:
    """Where a new field goes: with `type`, or failing that with the other fields."""
    root, metadata = mappings[0], mappings[-1]
    assert isinstance(root.value, dict) and isinstance(metadata.value, dict)
    keeps_fields_nested = "type" in metadata.value or root.value.keys() <= _NEVER_NESTED
    return metadata if keeps_fields_nested and key not in _NEVER_NESTED else root


def _own(text: str, mapping: Node) -> dict[str, Node]:
    """The mapping's entries, but for those that it has through an alias or `<<`."""
    assert isinstance(mapping.value, dict)
    if text.find("*", 0, mapping.end) < 0:
        return mapping.value
    inside = {
        key: node for key, node in mapping.value.items() if mapping.start <= node.key_start < mapping.end
    }
    if mapping.style or not inside:
        return inside
    indent = min(_column(text, node.key_start) for node in inside.values())
    return {key: node for key, node in inside.items() if _column(text, node.key_start) == indent}


def _addition(text: str, mapping: Node, key: str, value: Value) -> Edit:
    entry = f"{key}: {_written(value, in_flow=bool(mapping.style))}"
    own = _own(text, mapping).values()
    if is_alias(mapping, text) or (mapping.value and not own):
        raise EditError("its fields are an alias of other fields")
    if mapping.style:
        at = max((node.end for node in own), default=mapping.end - 1)
        return Edit(at, at, f", {entry}" if own else f"{entry},", _meaning(value), key)
    # A block scalar ends at the start of a line, and any other value within its last line.
    at = text.index("\n", mapping.end - 1) + 1
    indent = " " * _column(text, next(iter(own)).key_start)
    return Edit(at, at, f"{indent}{entry}{line_end(text)}", _meaning(value), key)


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1
