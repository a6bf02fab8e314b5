"""A schema file in any of the three languages, as the model."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from memlint.model.finding import Fault
from memlint.model.store import SchemaFile
from memlint.model.syntax import WHOLE_FILE, Node
from memlint.parse.fences import Fences, find_fences
from memlint.parse.names import fold
from memlint.parse.quoting import quoted
from memlint.parse.source import source_text
from memlint.parse.yaml_tree import YamlError, YamlTree
from memlint.schema.model import Entity, Schema
from memlint.schema.readers.json_schema import read_json_schema
from memlint.schema.readers.picoschema import read_object
from memlint.schema.readers.records_schema import read_records_schema
from memlint.schema.readers.schema_note import read_schema_note
from memlint.schema.readers.xmd import read_xmd
from memlint.schema.source import (
    FaultySchemaError,
    is_json,
    mapping_at,
    parse_large_yaml,
    parse_schema_text,
    place,
    refusal,
    repeated_keys,
    syntax_fault,
    text_at,
)
from memlint.schema.writers.json_schema import RECORDS_MARK
from memlint.schema.xmd.names import pascal_case
from memlint.validation.messages import dotted, found_text
from memlint.validation.validator import BadSchemaError, Path, Validator
from memlint.validation.values import typed

_HEADING = re.compile(r"\s*#.*\n")
# In Picoschema each of these would be a field, with text as its value.
_JSON_SCHEMA_KEYS = {"properties", "required", "allOf", "anyOf", "oneOf", "not", "if", "patternProperties"}


@lru_cache(maxsize=32)
def read_schema(file: SchemaFile) -> Schema:
    """Read a schema in any of the known languages. Raises `MemlintError`, with the place of each fault."""
    text = source_text(file.text.encode())[0]
    try:
        return _read(os.path.basename(file.path), text)
    except FaultySchemaError as error:
        raise refusal(file.path, text, error.faults) from None


def _read(file_name: str, text: str) -> Schema:
    fences = find_fences(text)
    if fences and fences.closed:
        return Schema("picoschema", _schema_notes(text, fences))
    if file_name.lower().endswith(".md"):
        hint = "a schema note opens with `type: schema`, `entity` and `schema` between two `---` lines"
        raise FaultySchemaError(Fault(WHOLE_FILE, "it has no frontmatter", hint))
    root = _root(parse_schema_text(text, as_json=is_json(file_name, text)))
    entries = mapping_at(root)
    name = pascal_case(file_name.partition(".")[0]) or "Memory"
    if "xmd_version" in entries or _is_xmd(entries):
        return read_xmd(root)
    if _is_json_schema(entries):
        return _json_schema(root, name)
    if mapping_at(root, "schema") or text_at(entries.get("type")) == "schema":
        return Schema("picoschema", (read_schema_note(entries, name),), universal="entity" not in entries)
    whole = read_object(root)
    return Schema("picoschema", (Entity(name, whole.fields, keywords=whole.keywords),), universal=True)


def _root(tree: YamlTree) -> Node:
    if faults := repeated_keys(tree):
        raise FaultySchemaError(*faults)
    if tree.root is None or not mapping_at(tree.root):
        found = found_text(tree.root and (tree.root.value or None))
        hint = "write XMD, Picoschema or JSON Schema"
        raise FaultySchemaError(
            Fault(WHOLE_FILE, f"a schema must be a mapping with entries, found {found}", hint)
        )
    return tree.root


def _is_json_schema(entries: dict[str, Node]) -> bool:
    return (
        any(key.startswith("$") for key in entries)
        or text_at(entries.get("type")) in ("object", "array")
        or any(isinstance(entries[key].value, (list, dict)) for key in _JSON_SCHEMA_KEYS & entries.keys())
    )


def _is_xmd(entries: dict[str, Node]) -> bool:
    objects = mapping_at(entries.get("objects")).values()
    return entries.keys() >= {"objects", "relations"} or any("fields" in mapping_at(item) for item in objects)


def _schema_notes(text: str, fences: Fences | None) -> tuple[Entity, ...]:
    """The note's entity, and those of any schema notes after it, as `--to picoschema` writes them."""
    entities: dict[str, Entity] = {}
    while fences:
        try:
            root = _root(parse_large_yaml(text[fences.start : fences.end], fences.start))
        except YamlError as error:
            raise FaultySchemaError(syntax_fault(error, text)) from None
        entity = read_schema_note(mapping_at(root))
        if entities.setdefault(fold(entity.name), entity) is not entity:
            message = f"the entity {quoted(entity.name)} is declared twice"
            raise FaultySchemaError(Fault(place(root, ["entity"]), message, "remove one"))
        heading = _HEADING.match(text, fences.body_start)
        fences = find_fences(text, heading.end()) if heading else None
        if fences and not re.search(r"(?m)^entity:", text[fences.start : fences.end]):
            break
    return tuple(entities.values())


def _json_schema(root: Node, name: str) -> Schema:
    written = typed(root)
    try:
        Validator(written)
    except BadSchemaError as error:
        raise FaultySchemaError(*_json_schema_faults(root, error)) from None
    if RECORDS_MARK in written:
        return read_records_schema(written, root)
    try:
        return read_json_schema(written, text_at(mapping_at(root).get("title")) or name)
    except (TypeError, AttributeError):  # drafts before 2019 do not validate `$defs`
        raise FaultySchemaError(Fault(place(root, ["$defs"]), "a definition is not a valid schema")) from None


def _json_schema_faults(root: Node, error: BadSchemaError) -> list[Fault]:
    from memlint.validation.explain import schema_errors

    wrong = list(schema_errors(typed(root))) or [(error.path, error.message)]
    if wrong[0][0]:
        return [
            Fault(place(root, path), f"{quoted(dotted(path), 130)}: {message}") for path, message in wrong
        ]
    references = list(_references(root, ()))
    hint = "copy what it points at into `$defs`"
    return [
        Fault(
            place(root, path),
            f"memlint never fetches a reference, and {quoted(target, 130)} is not in this file",
            hint,
        )
        for path, target in references
        if not target.startswith("#")
    ] or [
        Fault(
            place(root, next((path for path, to in references if to[1:] in error.message), ())), error.message
        )
    ]


def _references(node: Node, path: Path) -> Iterator[tuple[Path, str]]:
    inside = node.value
    if isinstance(inside, str) and path[-1] in ("$ref", "$dynamicRef"):
        yield path, inside
    elif isinstance(inside, (list, dict)):
        for step, item in enumerate(inside) if isinstance(inside, list) else inside.items():
            yield from _references(item, (*path, step))
