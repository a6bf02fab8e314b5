"""What is valid XMD and yet makes extraction worse: poor keys and defaults, and weak descriptions."""

import re
from collections.abc import Iterator

from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE, Node
from memlint.parse.names import words
from memlint.parse.quoting import quoted
from memlint.schema.source import list_at, mapping_at, text_at
from memlint.schema.xmd.consistency import key_field, names_in
from memlint.schema.xmd.names import unusual_names
from memlint.schema.xmd.outline import OLD_BOOLEANS, Declared, Outline

# Each of these is matched against the last word of a field's name.
_MUTABLE = {"status", "state", "count", "counter", "price", "amount", "balance", "quantity", "total", "score"}
_DATES = {"date", "datetime", "timestamp", "at", "on", "birthday"}
_ONE_OFF = _DATES | {"id", "uuid", "guid", "counter", "sequence"}
_FILLER = {"a", "an", "the", "of", "for", "this", "its", "is", "s", "field", "value", "object", "record"}
_FORMAT_CUE = r"(?i)yy|iso|rfc|format|form\b|pattern|e\.g\.|example|such as|as (?:stated|written)|\d{4}"
_WANTED = {
    "object": "say what counts as one, what does not, and when a passage holds several",
    "field": "say which value is meant, its unit or format, and what to leave out",
    "relation": "say what the text must state for two records to be linked",
    "role": "say what tells this participant from the other of its type",
}


def style_faults(outline: Outline) -> Iterator[Fault]:
    yield from unusual_names(outline)
    if (top := mapping_at(outline.root)) and "xmd_version" not in top:
        hint = "add `xmd_version: v1`"
        yield Fault(WHOLE_FILE, "the format version is not stated", hint, "xmd_version")
    for declaration in outline.declared:
        if declaration.sort == "key":
            yield from _repeats(declaration, declaration.node)
        elif declaration.sort == "object":
            yield from _repeats(declaration, declaration.entries.get("primary_key"))
            yield from _key_choice(declaration)
        elif declaration.sort == "field":
            yield from _repeats(declaration, declaration.entries.get("enum"))
            yield from _literals(declaration)


def weak_descriptions(outline: Outline) -> Iterator[Fault]:
    for declaration in outline.declared:
        if declaration.sort != "key" and declaration.entries:
            yield from _description(declaration)


def _repeats(owner: Declared, node: Node | None) -> Iterator[Fault]:
    seen = set()
    for item in list_at(node):
        if isinstance(item.value, str):
            if item.value in seen:
                message = f"{owner} lists {quoted(item.value)} twice"
                yield owner.fault(message, "remove one", about=f"twice {item.value}", at=item.span)
            seen.add(item.value)


def _key_choice(owner: Declared) -> Iterator[Fault]:
    fields = mapping_at(owner.node, "fields")
    for name, node in names_in(owner.entries.get("primary_key")):
        if not (entries := mapping_at(fields.get(name))):
            continue
        if _last_word(name) in _MUTABLE or text_at(entries.get("type")) in ("float", "bool", "boolean"):
            problem = "looks like state that changes, and a changed key makes a new record"
        elif re.search(r"(?i)\bgenerate\b.{0,200}\b[ug]uid", text_at(entries.get("description")) or ""):
            problem = "is generated, so no later mention can match it; relations need no key"
        elif text_at(entries.get("default")):
            problem = "has a default, so records that omit it collapse into one"
        else:
            continue
        message = f"{key_field(owner, name)} {problem}"
        hint = "key on what is stable and always stated, or write `primary_key: []`"
        yield owner.fault(message, hint, about=f"key {name}", at=node.span)


def _literals(field: Declared) -> Iterator[Fault]:
    default = field.entries.get("default")
    members = list_at(field.entries.get("enum"))
    if default and default.value is not None and not members and _last_word(field.name) in _ONE_OFF:
        message = f"{field} looks like a timestamp, counter or identifier, and a default is one fixed value"
        hint = "remove the default, and say in the description how to derive the value"
        yield field.fault(message, hint, about="default", at=default.span)
    for node in [*members, *([default] if default else [])] if field.kind == "string" else ():
        if isinstance(node.value, str) and not node.style and node.value.lower() in OLD_BOOLEANS:
            message = f"a YAML 1.1 reader takes {quoted(node.value)} in {field} for a boolean"
            yield field.fault(message, "put it in quotes", about="boolean", at=node.span)
            return


def _description(declaration: Declared) -> Iterator[Fault]:
    text = declaration.text("description")
    hint = _WANTED[declaration.sort]
    members = [item.value for item in list_at(declaration.entries.get("enum")) if isinstance(item.value, str)]
    if members:
        hint = "say what evidence leads to each member of the enum"
    if text is None:
        if declaration.sort == "role" and not _shares_its_type(declaration):
            return
        problem = "is missing"
    elif declaration.sort != "role" and _only_repeats(text, declaration.label):
        problem = "only repeats its name"
    elif members and not any(_mentions(text, member) for member in members):
        problem = "explains no member of its enum"
    elif _is_date(declaration) and not re.search(_FORMAT_CUE, text):
        problem, hint = "gives no format for the date", "name one, such as YYYY-MM-DD"
    else:
        return
    message = f"the description of {declaration} {problem}"
    at = declaration.entries["description"].key_span if text else None
    yield declaration.fault(message, hint, about="description", at=at)


def _shares_its_type(role: Declared) -> bool:
    roles = role.roles.values()
    return sum(text_at(mapping_at(other).get("type")) == role.text("type") for other in roles) > 1


def _only_repeats(text: str, label: str) -> bool:
    return text.isascii() and text.count(" ") < 8 and set(words(text)) <= _FILLER.union(words(label))


def _mentions(text: str, member: str) -> bool:
    return member.lower().replace("_", " ") in text.lower().replace("_", " ")


def _is_date(field: Declared) -> bool:
    is_text = field.sort == "field" and field.kind == "string"
    return is_text and (field.name.lower().startswith("date_") or _last_word(field.name) in _DATES)


def _last_word(name: str) -> str:
    return name.rpartition("_")[2] if name.islower() else "".join(words(name)[-1:])
