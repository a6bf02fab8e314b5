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
from memlint.schema.writers.relational import relational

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


def compile_schema(
    schema: Schema, target: str, entity: str | None = None, *, keep_lists: bool = False
) -> Compiled:
    """Write a schema in the target language.

    XMD has no lists. With `keep_lists` each becomes an object and a relation there, and not one text.
    """
    losses = Losses()
    if keep_lists and target == "xmd":
        schema = relational(schema, losses, lists_too=True)
    if entity is not None:
        schema = _only(schema, entity, target, losses)
    module, function = TARGETS[target]
    text = getattr(import_module(f"memlint.schema.writers.{module}"), function)(schema, losses)
    return Compiled(text, losses.lines())


def _only(schema: Schema, name: str, target: str, losses: Losses) -> Schema:
    declared = (*schema.entities, *schema.definitions) if target != "json-schema" else schema.entities
    entities = {fold(one.name): one for one in declared} | {one.name: one for one in declared}
    entity = entities.get(name) or entities.get(fold(name))
    if entity is None:
        names = [one.name for one in declared]
        hint = did_you_mean(name, names) or f"it has {listing([quoted(name) for name in names]) or 'none'}"
        raise MemlintError(f"the schema has no entity {quoted(name)}; {hint}")
    if entity in schema.definitions:
        schema = replace(schema, written=None, definitions=())
    elif target == "picoschema":
        schema = replace(schema, definitions=())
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
