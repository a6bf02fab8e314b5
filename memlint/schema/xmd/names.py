"""What an XMD file may call things, and what it had better."""

import re
from collections.abc import Iterator

from memlint.model.finding import Fault, Pointer
from memlint.parse.names import fold, snake_case, words
from memlint.parse.quoting import quoted
from memlint.schema.xmd.outline import Declared, Sort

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


def check_names(declared: list[Declared]) -> Iterator[Fault]:
    taken: dict[tuple[int, str], Declared] = {}
    for declaration in declared:
        name, sort = declaration.name, declaration.sort
        if problem := name_problem(name, sort):
            yield declaration.fault(
                "xmd-name", f"the {sort} name {quoted(name)} {problem}", _rename(declaration), about="name"
            )
            continue
        first = (
            declaration
            if sort == "key"
            else taken.setdefault((id(declaration.owner), fold(name)), declaration)
        )
        if first is not declaration:
            yield declaration.fault(
                "xmd-name-collision",
                f"{declaration} and {first} can become the same generated identifier",
                "make the names differ by more than letter case and underscores",
                about="name",
                related=Pointer(None, first.node.key_span, f"{quoted(first.name)} is declared here"),
            )
        elif sort == "field" and name.lower() == INTERNAL_KEY:
            message = f"{declaration} repeats the `{INTERNAL_KEY}` that every record is given"
            hint = "remove it, or name it after what it means to your application"
            yield declaration.fault("xmd-name-collision", message, hint, about="name")
        elif not (_PASCAL_CASE if sort == "object" else _SNAKE_CASE).fullmatch(name):
            message = f"{declaration} is not in {'PascalCase' if sort == 'object' else 'snake_case'}"
            yield declaration.fault("xmd-style", message, _rename(declaration), about="name")


def _rename(declaration: Declared) -> str:
    if len(declaration.name) > MAX_NAME_LENGTH:
        return "shorten it, and move the detail to its description"
    return f"rename it to {quoted(preferred_name(declaration.name, declaration.sort), MAX_NAME_LENGTH)}"
