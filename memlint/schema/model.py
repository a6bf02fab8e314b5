"""The one model that every schema language is read into and written from."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

Language = Literal["xmd", "picoschema", "json-schema"]
Kind = Literal["string", "integer", "number", "boolean", "any", "object", "reference"]
Mode = Literal["warn", "strict", "off"]
Scalar = str | int | float | bool

KINDS: dict[type, Kind] = {str: "string", int: "integer", float: "number", bool: "boolean"}
# As a reference's target, this stands for a note of any type.
ANY_NOTE = "Note"


class Field(Struct, frozen=True):
    name: str
    kind: Kind = "string"
    required: bool = False
    # A list of values. `kind`, `enum`, `target` and `fields` then describe each one.
    many: bool = False
    description: str | None = None
    enum: tuple[Scalar, ...] | None = None
    default: Any = None
    # The entity that a reference points at, or the definition that describes an object.
    target: str | None = None
    # The members of an object that has no definition.
    fields: tuple[Field, ...] = ()
    # Picoschema's `settings.frontmatter`: a key in the frontmatter, not an observation.
    frontmatter: bool = False
    # Whether null is allowed. Only JSON Schema says.
    nullable: bool | None = None
    # The JSON Schema keywords that the model does not hold: of each value, and of the list.
    keywords: dict[str, Any] = {}
    list_keywords: dict[str, Any] = {}

    @property
    def needed(self) -> bool:
        """Whether leaving it out is a fault."""
        return self.required and self.default is None

    @property
    def always_in_frontmatter(self) -> bool:
        """Whether even a note, whose other fields are observations and relations, keeps it there."""
        return self.frontmatter or self.kind == "object" or self.name == "tags"

    @property
    def type_name(self) -> str:
        name = self.target or self.kind
        return f"list of {name}" if self.many else name


class Entity(Struct, frozen=True):
    """An XMD object, a Picoschema entity or a JSON Schema object."""

    name: str
    fields: tuple[Field, ...]
    description: str | None = None
    primary_key: tuple[str, ...] = ()
    mode: Mode | None = None
    version: str | None = None
    keywords: dict[str, Any] = {}


class Role(Struct, frozen=True):
    name: str
    entity: str
    on_delete: Literal["nullify", "cascade"] | None = None
    description: str | None = None


class Relation(Struct, frozen=True):
    name: str
    roles: tuple[Role, ...]
    description: str | None = None
    # Each names roles whose values no two rows share.
    keys: dict[str, tuple[str, ...]] = {}


class Schema(Struct, frozen=True, dict=True):
    language: Language
    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...] = ()
    title: str | None = None
    description: str | None = None
    # It has one entity, which describes every memory whatever its type.
    universal: bool = False
    # A team's JSON Schema, which is validated as it is and not through the model.
    written: dict[str, Any] | None = None
    # The objects under its `$defs`. They describe the values of fields, and no memory of their own.
    definitions: tuple[Entity, ...] = ()

    def expanded(self, field: Field) -> Field:
        """The field with the members and keywords of its definition, if it has one."""
        if field.kind != "object" or not (entity := self._by_name.get(field.target or "")):
            return field
        return replace(field, target=None, fields=entity.fields, keywords=entity.keywords | field.keywords)

    @cached_property
    def _by_name(self) -> dict[str, Entity]:
        return {entity.name: entity for entity in (*self.entities, *self.definitions)}

    @property
    def describes_records(self) -> bool:
        """Whether its JSON Schema is that of a records document, rather than of one record."""
        return self.language == "xmd" or len(self.entities) != 1
