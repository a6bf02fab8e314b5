"""Any schema as scalar fields and relations, which is all that XMD, SQL and an ER diagram have."""

from msgspec.structs import replace

from memlint.parse.names import fold
from memlint.schema.model import KINDS, Entity, Field, Relation, Role, Schema
from memlint.schema.writers.losses import Losses
from memlint.schema.writers.naming import Names
from memlint.schema.xmd.names import pascal_case


def relational(schema: Schema, losses: Losses, *, lists_too: bool = False) -> Schema:
    """References and nested objects become relations, and with `lists_too` so do lists of values."""
    schema = replace(schema, entities=(*schema.entities, *schema.definitions), definitions=())
    return _Flattener(schema, losses, lists_too).flattened()


def scalar(field: Field, place: str, losses: Losses) -> Field:
    """The field as one value of a scalar type."""
    if field.many:
        losses.add("a list becomes one text value", place)
    elif field.kind == "any":
        losses.add("a value of any type becomes text", place)
    if field.many or field.kind == "any":
        lost = [part for part in ("enum", "default") if getattr(field, part) is not None]
        losses.add("with it go", *(f"the {part} of {place}" for part in lost))
        return replace(field, kind="string", many=False, enum=None, default=None)
    default = field.default
    fits = KINDS.get(type(default)) == field.kind or (field.kind, type(default)) == ("number", int)
    if default is not None and not (fits and default in (field.enum or [default])):
        losses.add("a default that its own field does not allow is left out", place)
        return replace(field, default=None)
    return field


class _Flattener:
    def __init__(self, schema: Schema, losses: Losses, lists_too: bool) -> None:
        self._schema = schema
        self._lists_too = lists_too
        self._losses = losses
        self._declared = {fold(entity.name): entity.name for entity in schema.entities}
        self._names = Names(fold, [*self._declared, *(relation.name for relation in schema.relations)])
        self._added: list[Entity] = []
        self._relations = list(schema.relations)

    def flattened(self) -> Schema:
        entities = [self._entity(entity) for entity in self._schema.entities]
        return replace(self._schema, entities=(*entities, *self._added), relations=tuple(self._relations))

    def _entity(self, entity: Entity) -> Entity:
        losses = self._losses
        losses.settings(entity)
        losses.keywords(entity.name, entity.keywords)
        kept: dict[str, Field] = {}
        for field in entity.fields:
            place = f"{entity.name}.{field.name}"
            losses.field_keywords(place, field)
            if field.frontmatter:
                losses.add("a frontmatter field becomes a field like any other", place)
            several = field.many or field.kind == "any"
            if field.kind in ("reference", "object") or (several and self._lists_too):
                self._relate(entity, field, place)
            elif kept.setdefault(field.name, field) is not field:
                losses.add("the second field of one name is left out", place)
        if not kept.keys() >= set(entity.primary_key):
            losses.add("a primary key that holds more than single values is left out", entity.name)
            entity = replace(entity, primary_key=())
        if not kept:
            losses.add("an object with no field of its own is given `name`", entity.name)
        return replace(entity, fields=tuple(kept.values()) or (Field("name"),))

    def _relate(self, entity: Entity, field: Field, place: str) -> None:
        if field.target:
            target = self._declared.get(fold(field.target)) or self._stub(field.target)
        else:
            target = self._names.claim(entity.name + pascal_case(field.name))
            added = Entity(target, field.fields, field.description)
            if field.kind != "object":
                value = scalar(
                    Field("value", field.kind, required=True, enum=field.enum), place, self._losses
                )
                added = replace(added, fields=(value,), primary_key=("value",))
            self._added.append(self._entity(added))
        if field.kind != "reference":
            what = "a nested object" if field.kind == "object" else "a list"
            self._losses.add(f"{what} becomes an object and a relation", place)
        if field.required or field.default is not None:
            self._losses.add("a relation cannot be required or have a default", place)
        name = self._names.claim(
            field.name if self._names.is_free(field.name) else f"{entity.name}_{field.name}"
        )
        roles = (Role("source", entity.name, "cascade"), Role("target", target, "cascade"))
        keys = {"unique_pair": ("source", "target")} if field.many else {"one_per_source": ("source",)}
        self._relations.append(Relation(name, roles, field.description, dict(keys)))

    def _stub(self, target: str) -> str:
        name = self._declared[fold(target)] = self._names.claim(target)
        self._losses.add("an entity that is referred to and not declared gets one field, `name`", name)
        self._added.append(Entity(name, (Field("name", required=True),), primary_key=("name",)))
        return name
