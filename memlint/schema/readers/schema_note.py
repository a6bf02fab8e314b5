"""A Basic Memory schema note to an entity: its name, its two mappings of fields, and its mode."""

from collections.abc import Mapping

from msgspec.structs import replace

from memlint.analysis.suggest import did_you_mean
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE, Node
from memlint.schema.model import Entity, Field, Mode
from memlint.schema.readers.picoschema import WILDCARD, read_object
from memlint.schema.source import FaultySchemaError, mapping_at, spot, text_at
from memlint.validation.messages import found_text

# A YAML 1.1 tool that rewrites a note turns `off` into `false`.
_MODES: dict[str, Mode] = {
    "warn": "warn",
    "strict": "strict",
    "error": "strict",
    "off": "off",
    "false": "off",
}


def read_schema_note(frontmatter: Mapping[str, Node], name: str | None = None) -> Entity:
    """Read a schema note's entity.

    `name` is what to call it where `entity` may be left out, as in a note that holds its own schema.
    """
    faults: list[Fault] = []
    entity = frontmatter.get("entity")
    if not (name := text_at(entity) or name):
        hint = "add `entity:` with the type of the notes that it describes"
        faults.append(
            Fault(spot(entity) if entity else WHOLE_FILE, "the schema names no `entity`", hint, "entity")
        )
    if not _is_given(frontmatter.get("schema")):
        span = frontmatter["schema"].key_span if "schema" in frontmatter else WHOLE_FILE
        hint = "add `schema:` with fields such as `name: string` under it"
        faults.append(Fault(span, "the schema note has no `schema`", hint, "schema"))
    settings = mapping_at(_mapping(frontmatter.get("settings"), "settings", faults))
    body = _object(frontmatter.get("schema"), "schema", faults)
    in_frontmatter = _object(settings.get("frontmatter"), "settings.frontmatter", faults)
    if "type" in in_frontmatter.keywords.get("additionalProperties", ()):
        message = (
            f"`{WILDCARD}` under `settings.frontmatter` must be `any`, since tools add keys of their own"
        )
        span = mapping_at(settings["frontmatter"])[WILDCARD].key_span
        faults.append(Fault(span, message, "declare each key by its name", WILDCARD))
    mode = _mode(settings.get("validation"), faults)
    if faults or not name:
        raise FaultySchemaError(*faults)
    version = text_at(frontmatter.get("version"))
    return Entity(
        name,
        (*body.fields, *(replace(field, frontmatter=True) for field in in_frontmatter.fields)),
        description=text_at(frontmatter.get("description")),
        mode=mode,
        version=None if version == "1" else version,
        keywords=body.keywords,
    )


def _is_given(node: Node | None) -> bool:
    return node is not None and node.value is not None


def _mapping(node: Node | None, name: str, faults: list[Fault]) -> Node | None:
    if node and _is_given(node) and not isinstance(node.value, dict):
        message = f"`{name}` must be a mapping, found {found_text(node.value)}"
        faults.append(Fault(spot(node), message, "indent `key: value` lines under it", name))
    return node


def _object(node: Node | None, name: str, faults: list[Fault]) -> Field:
    try:
        if node and _mapping(node, name, faults):
            return read_object(node)
    except FaultySchemaError as error:
        faults += error.faults
    return Field("", "object")


def _mode(node: Node | None, faults: list[Fault]) -> Mode | None:
    text = (text_at(node) or "").lower()
    if node and _is_given(node) and text not in _MODES:
        message = f"`settings.validation` must be `warn`, `strict` or `off`, found {found_text(node.value)}"
        faults.append(Fault(spot(node), message, did_you_mean(text, ("warn", "strict", "off")), "validation"))
    return _MODES.get(text)
