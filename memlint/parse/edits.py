"""Replacing ranges of a file's text, and proving that no other value changed with them."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from memlint.model.syntax import Node, Span
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.quoting import quoted

_ALIAS = re.compile(r"\*[\w-]+")


class EditError(Exception):
    """Why an edit is not made, as a clause that can follow the file's name and a colon."""


class Edit(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str
    # What the YAML scalar there must read as afterwards.
    means: str | None = None
    # A key that this brings into the frontmatter.
    adds: str | None = None

    def touches(self, span: Span) -> bool:
        start, end = span
        return self.start < end and start < self.end if start < end else self.start <= start <= self.end


def line_end(text: str) -> str:
    """What the file ends its lines with."""
    return "\r\n" if text.endswith("\r", 0, max(text.find("\n"), 0)) else "\n"


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Sort the edits. Without repeats. Insertions at one place keep their order."""
    return sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end))


def spliced(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for edit in in_order(edits):
        if edit.start < done:
            raise EditError("two edits overlap")
        pieces += text[done : edit.start], edit.text
        done = edit.end
    return "".join([*pieces, text[done:]])


def edited(text: str, frontmatter: Frontmatter | None, edits: Sequence[Edit]) -> str:
    """`text` with the edits made, provided that every value that they do not aim at reads as it did."""
    result = spliced(text, edits)
    if frontmatter is None:
        return result
    inside = [edit for edit in edits if edit.start < frontmatter.body_start]
    if not inside:
        return result
    if frontmatter.root is None:
        raise EditError("its frontmatter is not valid YAML")
    after = read_frontmatter(result)
    growth = sum(len(edit.text) - (edit.end - edit.start) for edit in inside)
    if (
        after is None
        or after.root is None
        or after.body_start != frontmatter.body_start + growth
        or (after.error and not frontmatter.error)
        or len(after.repeated) > len(frontmatter.repeated)
    ):
        raise EditError("the edit would break its frontmatter")
    _compare_mappings(frontmatter.fields, after.fields, text, inside)
    return result


def is_alias(node: Node, text: str) -> bool:
    return _ALIAS.fullmatch(text, node.start, node.end) is not None


def _compare(old: Node, new: Node, key: str, text: str, edits: Sequence[Edit]) -> None:
    if isinstance(old.value, dict) and isinstance(new.value, dict) and not is_alias(old, text):
        _compare_mappings(old.value, new.value, text, edits)
    elif isinstance(old.value, list) and isinstance(new.value, list) and not is_alias(old, text):
        if len(old.value) != len(new.value):
            raise _side_effect(key)
        for old_item, new_item in zip(old.value, new.value, strict=True):
            _compare(old_item, new_item, key, text, edits)
    elif aimed := [edit for edit in edits if edit.touches((old.start, old.end)) and not edit.adds]:
        if any(edit.means not in (None, new.value) for edit in aimed):
            raise EditError(f"{quoted(key)} would not read as intended")
    elif old.value != new.value and old.bare() != new.bare():
        raise _side_effect(key)


def _compare_mappings(old: dict[str, Node], new: dict[str, Node], text: str, edits: Sequence[Edit]) -> None:
    added = {edit.adds: edit for edit in edits if edit.adds}
    for key, node in old.items():
        if type(node.value) is str and key in new and node.value == new[key].value:
            continue
        if key in added and key in new and added[key].means == new[key].value:
            continue  # its own value now, where it had one through `<<`
        renamed = key if key in new else next((e.adds for e in edits if e.touches(node.key_span)), None)
        if renamed is None or renamed not in new:
            raise _side_effect(key)
        _compare(node, new[renamed], key, text, edits)
    for key in new.keys() - old.keys():
        if key not in added or added[key].means not in (None, new[key].value):
            raise _side_effect(key)


def _side_effect(key: str) -> EditError:
    return EditError(f"the edit would also change {quoted(key)}")
