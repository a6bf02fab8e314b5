"""The languages that a schema compiles to."""

from importlib import import_module

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.suggest import did_you_mean
from memlint.model.errors import MemlintError
from memlint.parse.names import fold
from memlint.parse.quoting import listing, quoted
from memlint.schema.model import Schema
from memlint.schema.writers.losses import Losses

# The module in `writers`, and its function.
TARGETS = {
    "json-schema": ("json_schema", "write"),
    "xmd": ("xmd", "write"),
    "picoschema": ("picoschema", "write"),
    "sqlite": ("sql", "write_sqlite"),
    "postgres": ("sql", "write_postgres"),
    "mermaid": ("mermaid", "write"),
    "markdown": ("markdown", "write"),
}


class Compiled(Struct, frozen=True):
    text: str
    # What the target cannot say, a line for each kind.
    losses: list[str]


def compile_schema(schema: Schema, target: str, entity: str | None = None) -> Compiled:
    losses = Losses()
    if entity is not None:
        schema = _only(schema, entity, target, losses)
    module, function = TARGETS[target]
    text = getattr(import_module(f"memlint.schema.writers.{module}"), function)(schema, losses)
    return Compiled(text, losses.lines())


def _only(schema: Schema, name: str, target: str, losses: Losses) -> Schema:
    entities = {fold(entity.name): entity for entity in schema.entities} | {
        one.name: one for one in schema.entities
    }
    entity = entities.get(name) or entities.get(fold(name))
    if entity is None:
        names = [entity.name for entity in schema.entities]
        hint = did_you_mean(name, names) or f"it has {listing([quoted(name) for name in names]) or 'none'}"
        raise MemlintError(f"the schema has no entity {quoted(name)}; {hint}")
    kept = []
    for relation in schema.relations:
        ends = [role.entity == entity.name for role in relation.roles]
        # Picoschema and prose can name an entity that they do not declare. One record has no relations.
        stays = {"picoschema": ends[0], "markdown": any(ends), "json-schema": False}.get(target, all(ends))
        if stays:
            kept.append(relation)
        elif any(ends):
            losses.add("with --entity, a relation is left out", relation.name)
    language = "json-schema" if target == "json-schema" else schema.language
    return replace(
        schema, language=language, entities=(entity,), relations=tuple(kept), title=None, description=None
    )
