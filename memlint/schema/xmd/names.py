"""Checks on the names in an XMD file."""

import re
from collections.abc import Iterator

from memlint.model.finding import Fault, Pointer
from memlint.parse.names import fold, snake_case, words
from memlint.parse.quoting import quoted
from memlint.schema.xmd.outline import Declared, Outline, Sort

MAX_NAME_LENGTH = 63
INTERNAL_KEY = "xuid"
_RESERVED_PREFIX = "xmemory_"
_RESERVED_TABLE = "instance_config"
_TABLES = ("object", "relation")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_PASCAL_CASE = re.compile(r"[A-Z][A-Za-z0-9]*")
_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")


def name_problem(name: str, sort: Sort) -> str | None:
    """Why `name` is not allowed, as the end of a sentence about it."""
    if not _NAME.fullmatch(name):
        return "must start with an ASCII letter and hold only ASCII letters, digits and underscores"
    if len(name) > MAX_NAME_LENGTH:
        return f"has {len(name)} characters, over the limit of {MAX_NAME_LENGTH}"
    if name.startswith(_RESERVED_PREFIX):
        return f"starts with the reserved `{_RESERVED_PREFIX}`"
    return "is reserved" if name == _RESERVED_TABLE and sort in _TABLES else None


def preferred_name(name: str, sort: Sort) -> str:
    """A valid name in the usual style, as near to `name` as can be."""
    styled = pascal_case(name) if sort == "object" else snake_case(name.removeprefix(_RESERVED_PREFIX))
    styled = styled[:MAX_NAME_LENGTH].rstrip("_")
    return preferred_name(f"{sort} {styled}", sort) if name_problem(styled, sort) else styled


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in words(name))


def invalid_names(outline: Outline) -> Iterator[Fault]:
    for one in outline.declared:
        if problem := name_problem(one.name, one.sort):
            yield one.fault(f"the {one.sort} name {quoted(one.name)} {problem}", _rename(one), about="name")


def colliding_names(outline: Outline) -> Iterator[Fault]:
    for one, first in _valid_names(outline):
        if first is not one:
            yield one.fault(
                f"{one} and {first} can become the same generated identifier",
                "make the names differ by more than letter case and underscores",
                about="name",
                related=Pointer(None, first.node.key_span, f"{quoted(first.name)} is declared here"),
            )
        elif _is_internal_key(one):
            message = f"{one} repeats the `{INTERNAL_KEY}` that every record is given"
            yield one.fault(
                message, "remove it, or name it after what it means to your application", about="name"
            )


def unusual_names(outline: Outline) -> Iterator[Fault]:
    """Find the names that are in another style, and have no worse fault."""
    for one, first in _valid_names(outline):
        style, pattern = ("PascalCase", _PASCAL_CASE) if one.sort == "object" else ("snake_case", _SNAKE_CASE)
        if first is one and not _is_internal_key(one) and not pattern.fullmatch(one.name):
            yield one.fault(f"{one} is not in {style}", _rename(one), about="name")


def _valid_names(outline: Outline) -> Iterator[tuple[Declared, Declared]]:
    """Each declaration with a valid name, and the first in its scope whose name folds to the same."""
    taken: dict[tuple[int, str], Declared] = {}
    for one in outline.declared:
        if not name_problem(one.name, one.sort):
            yield one, one if one.sort == "key" else taken.setdefault((id(one.owner), fold(one.name)), one)


def _is_internal_key(one: Declared) -> bool:
    return one.sort == "field" and one.name.lower() == INTERNAL_KEY


def _rename(declaration: Declared) -> str:
    if len(declaration.name) > MAX_NAME_LENGTH:
        return "shorten it, and move the detail to its description"
    return f"rename it to {quoted(preferred_name(declaration.name, declaration.sort), MAX_NAME_LENGTH)}"
