"""How one object, field or relation differs between two versions, and how much each difference matters."""

from collections.abc import Iterator
from typing import Any, Literal

from memlint.parse.quoting import listing, quoted
from memlint.schema.model import Entity, Field, Relation, Role
from memlint.validation.messages import found_text

Impact = Literal["safe", "breaking", "destructive"]
Details = Iterator[tuple[Impact, str]]
IMPACTS: tuple[Impact, ...] = ("safe", "breaking", "destructive")


def entity_details(old: Entity, new: Entity) -> Details:
    if set(old.primary_key) != set(new.primary_key):
        yield "breaking", f"the primary key was {_names(old.primary_key)} and is {_names(new.primary_key)}"
    if old.mode != new.mode:
        yield "breaking", f"validation was {old.mode or 'unset'} and is {new.mode or 'unset'}"
    yield from _keyword_details(old.keywords, new.keywords)
    yield from _description(old, new)


def field_details(old: Field, new: Field, same_language: bool) -> Details:
    if (old.kind, old.target, old.many) != (new.kind, new.target, new.many):
        yield (
            "breaking" if _converts(old, new) else "destructive",
            f"the type was {old.type_name} and is {new.type_name}",
        )
    if new.required and not old.required:
        yield "breaking", "it is now required"
    elif old.required and not new.required:
        yield "safe", "it is now optional"
    if old.default != new.default:
        lost = new.needed and not old.needed
        yield (
            "breaking" if lost else "safe",
            f"the default was {found_text(old.default)} and is {found_text(new.default)}",
        )
    if None not in (old.nullable, new.nullable) and old.nullable != new.nullable:
        yield ("safe", "null is now allowed") if new.nullable else ("breaking", "null is no longer allowed")
    if same_language and old.frontmatter != new.frontmatter:
        yield "breaking", f"it moved to the {'frontmatter' if new.frontmatter else 'body'}"
    yield from _enum_details(old.enum, new.enum)
    yield from _keyword_details(old.keywords, new.keywords)
    yield from _keyword_details(old.list_keywords, new.list_keywords)
    yield from _description(old, new)


def _converts(old: Field, new: Field) -> bool:
    """Whether stored values survive the new type: only an int as a float, and anything as text."""
    widens = new.kind == "string" or (old.kind, new.kind) == ("integer", "number")
    return (widens and old.many == new.many) or (new.kind == "string" and not new.many)


def _enum_details(old: tuple[Any, ...] | None, new: tuple[Any, ...] | None) -> Details:
    if old and new:
        kept = set(old) & set(new)
        if lost := [member for member in old if member not in kept]:
            yield "breaking", f"the enum no longer allows {_values(lost)}"
        if gained := [member for member in new if member not in kept]:
            yield "safe", f"the enum now also allows {_values(gained)}"
    elif new:
        yield "breaking", f"it now allows only {_values(list(new))}"
    elif old:
        yield "safe", "it is no longer an enum"


def _keyword_details(old: dict[str, Any], new: dict[str, Any]) -> Details:
    for keyword in old | new:
        impact: Impact = "safe" if keyword in ("description", "default") else "breaking"
        if keyword not in old or keyword not in new:
            yield impact, f"{quoted(keyword)} was {'added' if keyword in new else 'removed'}"
        elif old[keyword] != new[keyword]:
            yield impact, f"{quoted(keyword)} changed"


def relation_details(old: Relation, new: Relation) -> Details:
    before, after = {role.name: role for role in old.roles}, {role.name: role for role in new.roles}
    for name, role in (before | after).items():
        if name not in after:
            yield "destructive", f"the role {quoted(name)} was removed"
        elif (was := before.get(name)) is None:
            yield "breaking", f"the role {quoted(name)} was added"
        else:
            yield from _role_details(was, role)
    # A memory takes the first role that fits its type.
    if (
        before.keys() == after.keys()
        and list(before) != list(after)
        and len({role.entity for role in new.roles}) == 1
    ):
        yield "breaking", "its roles changed places"
    old_keys, new_keys = ({frozenset(roles) for roles in relation.keys.values()} for relation in (old, new))
    # A key is no tighter than one that it contains.
    tighter = [name for name, roles in new.keys.items() if not any(key <= set(roles) for key in old_keys)]
    for name in tighter:
        yield "breaking", f"the key {quoted(name)} allows fewer rows"
    if not tighter and old_keys != new_keys:
        yield "safe", "its keys allow every row that they did"
    elif not tighter and old.keys.keys() != new.keys.keys():
        yield "safe", "a key was renamed"
    yield from _description(old, new)


def _role_details(old: Role, new: Role) -> Details:
    role = f"the role {quoted(new.name)}"
    if old.entity != new.entity:
        yield "destructive", f"{role} was of type {old.entity} and is of type {new.entity}"
    if old.on_delete != new.on_delete:
        yield (
            "breaking",
            f"`on_delete` of {role} was {old.on_delete or 'unset'} and is {new.on_delete or 'unset'}",
        )
    if old.description != new.description:
        yield "safe", f"the description of {role} changed"


def _description(old: Entity | Field | Relation, new: Entity | Field | Relation) -> Details:
    if old.description != new.description:
        yield "safe", "the description changed"


def _names(names: tuple[str, ...]) -> str:
    return listing([quoted(name) for name in names]) or "none"


def _values(values: list[Any]) -> str:
    return listing([found_text(value) for value in values])
