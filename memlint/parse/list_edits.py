"""Adding an item to a frontmatter list and removing one, in the layout that the list has."""

import re

from memlint.model.syntax import Node
from memlint.parse.edits import Edit, EditError, is_alias, line_end, spliced
from memlint.parse.field_edits import set_fields
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.quoting import quoted, yaml_scalar
from memlint.parse.source import line_at


def with_item(text: str, key: str, item: str, *, nested: bool) -> str:
    """Add an item to a field's list. `nested` says that the field may also stand under `metadata`."""
    node = _field(text, key, nested)
    if node is None or not node.value:
        return (
            _checked(text, key, [_flow(node, [item])])
            if node and node.style == "["
            else set_fields(text, {key: item}, nested=nested)
        )
    if item in _items(node):
        return text
    if isinstance(node.value, str) or node.style:
        return _checked(text, key, [_flow(node, [*_items(node), item])])
    assert isinstance(node.value, list)
    start, end = line_at(text, node.value[-1].end - 1)
    dash = re.compile(r"[ \t]*(?:- )?").match(text, start)
    assert dash
    return _checked(text, key, [Edit(end, end, f"{dash[0]}{yaml_scalar(item)}{line_end(text)}")])


def without_items(text: str, key: str, unwanted: set[str], *, nested: bool) -> str:
    """Remove items from a field's list. A field that is left empty goes too. Comments stay."""
    node = _field(text, key, nested)
    if node is None:
        return text
    kept = [item for item in _items(node) if item not in unwanted]
    if isinstance(node.value, list) and not node.style:
        spans = [
            (line_at(text, one.start)[0], one.end) for one in node.value if str(one.value).strip() in unwanted
        ]
        spans += [] if kept else [(node.key_start, text.index(":", node.key_end) + 1)]
        return _checked(text, key, [_removal(text, *span) for span in spans])
    return _checked(text, key, [_flow(node, kept) if kept else _removal(text, node.key_start, node.end)])


def _field(text: str, key: str, nested: bool) -> Node | None:
    frontmatter = read_frontmatter(text)
    if frontmatter and frontmatter.error:
        raise EditError("its frontmatter is not valid YAML")
    fields = frontmatter.fields if frontmatter else {}
    inner = fields["metadata"].value if nested and "metadata" in fields else None
    node = fields.get(key) or (inner.get(key) if isinstance(inner, dict) else None)
    if node and (is_alias(node, text) or not all(isinstance(item, str) for item in _bare_items(node))):
        raise EditError(f"its {quoted(key)} is not a plain list of names")
    return node


def _bare_items(node: Node) -> list[object]:
    value = node.bare()
    return (
        [*value.split(",")] if isinstance(value, str) else value if isinstance(value, list) else [value or ""]
    )


def _items(node: Node) -> list[str]:
    return [item for one in _bare_items(node) if (item := str(one).strip())]


def _flow(node: Node, items: list[str]) -> Edit:
    return Edit(node.start, node.end, f"[{', '.join(yaml_scalar(item, in_flow=True) for item in items)}]")


def _removal(text: str, start: int, end: int) -> Edit:
    """Take the whole line, unless it has more."""
    line_start, line_stop = line_at(text, start)[0], line_at(text, end - 1)[1]
    if text[line_start:start].strip() or text[end:line_stop].strip():
        return Edit(start, end, "")
    return Edit(line_start, line_stop, "")


def _checked(text: str, key: str, edits: list[Edit]) -> str:
    if any(re.search(r"\s#", text[edit.start : edit.end]) for edit in edits):
        raise EditError(f"its {quoted(key)} has a comment inside, which would be lost")
    result = spliced(text, edits)
    if _other_fields(result, key) != _other_fields(text, key):
        raise EditError(f"changing its {quoted(key)} would also change other fields")
    return result


def _other_fields(text: str, key: str) -> dict[str, object] | None:
    frontmatter = read_frontmatter(text)
    if frontmatter is None or frontmatter.error:
        return None
    fields = {name: node.bare() for name, node in frontmatter.fields.items() if name != key}
    inner = fields.pop("metadata", None) or {}
    return fields | {
        "metadata": {name: one for name, one in inner.items() if name != key}
        if isinstance(inner, dict)
        else inner
    }
