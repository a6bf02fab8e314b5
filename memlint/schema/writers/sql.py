"""The model as tables: one an object, and one a relation."""

from collections.abc import Iterator

from msgspec import Struct

from memlint.schema.model import Entity, Kind, Relation, Role, Schema
from memlint.schema.writers.escapes import escape_unprintable
from memlint.schema.writers.losses import Losses
from memlint.schema.writers.naming import Names
from memlint.schema.writers.relational import relational, scalar
from memlint.schema.xmd.names import INTERNAL_KEY

_ACTIONS = {"cascade": " ON DELETE CASCADE", "nullify": " ON DELETE SET NULL", None: ""}


class Database(Struct, frozen=True):
    types: dict[Kind, str]
    # No table of the user's may start with this.
    own_prefix: str
    # Quoted names that differ only in case are one name.
    ignores_case: bool = False
    max_name_bytes: int = 1 << 20
    system_columns: tuple[str, ...] = ()
    has_comment_on: bool = False
    preamble: str = ""

    def names(self, *reserved: str) -> Names:
        return Names(str.lower if self.ignores_case else str, reserved, self.max_name_bytes)


SQLITE = Database(
    {"string": "TEXT", "integer": "INTEGER", "number": "REAL", "boolean": "BOOLEAN"},
    own_prefix="sqlite_",
    ignores_case=True,
    preamble="-- Each connection must ask for foreign keys to be enforced.\nPRAGMA foreign_keys = ON;\n\n",
)
POSTGRES = Database(
    {"string": "TEXT", "integer": "BIGINT", "number": "DOUBLE PRECISION", "boolean": "BOOLEAN"},
    own_prefix="pg_",
    max_name_bytes=63,
    system_columns=("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"),
    has_comment_on=True,
)


class _Column(Struct):
    name: str
    definition: str
    description: str | None = None


def write_sqlite(schema: Schema, losses: Losses) -> str:
    return _Script(SQLITE, relational(schema, losses), losses).text()


def write_postgres(schema: Schema, losses: Losses) -> str:
    return _Script(POSTGRES, relational(schema, losses), losses).text()


class _Script:
    def __init__(self, database: Database, schema: Schema, losses: Losses) -> None:
        self._database = database
        self._schema = schema
        self._losses = losses
        # In PostgreSQL a constraint's index shares the tables' namespace.
        self._names = database.names()
        self._objects = {entity.name: self._table_name(entity.name) for entity in schema.entities}
        self._relations = {relation.name: self._table_name(relation.name) for relation in schema.relations}

    def text(self) -> str:
        schema = self._schema
        heading = _comment(schema.title) + _comment(schema.description)
        tables = [*map(self._object, schema.entities), *map(self._relation, schema.relations)]
        return (heading and heading + "\n") + self._database.preamble + "\n".join(tables)

    def _object(self, entity: Entity) -> str:
        table = self._objects[entity.name]
        taken = self._database.names(INTERNAL_KEY, *self._database.system_columns)
        columns = {}
        for declared in entity.fields:
            place = f"{entity.name}.{declared.name}"
            field = scalar(declared, place, self._losses)
            guidance = {"required": field.required, "enum": field.enum, "default": field.default is not None}
            for part in filter(guidance.get, guidance):
                self._losses.add(f"`{part}` makes no constraint", place)
            name = self._claim(taken, field.name, place)
            columns[field.name] = _Column(name, self._database.types[field.kind], field.description)
        constraints = [self._constraint(table, INTERNAL_KEY, "PRIMARY KEY", [INTERNAL_KEY])]
        if key := [columns[name].name for name in entity.primary_key]:
            constraints.append(self._constraint(table, "primary_key", "UNIQUE", key))
        handle = _Column(INTERNAL_KEY, "TEXT NOT NULL")
        return self._table(table, entity.description, [handle, *columns.values()], constraints)

    def _relation(self, relation: Relation) -> str:
        table = self._relations[relation.name]
        taken = self._database.names(*self._database.system_columns)
        columns = {
            role.name: _Column(
                self._claim(taken, role.name, f"{relation.name}.{role.name}"),
                _reference(self._objects[role.entity], role),
                role.description,
            )
            for role in relation.roles
        }
        constraints = [
            self._constraint(table, key, "UNIQUE", [columns[role].name for role in roles])
            for key, roles in relation.keys.items()
        ]
        return self._table(table, relation.description, list(columns.values()), constraints)

    def _table(
        self, table: str, description: str | None, columns: list[_Column], constraints: list[str]
    ) -> str:
        inline = not self._database.has_comment_on
        lines = [
            _comment(column.description if inline else None, "  ")
            + f"  {_name(column.name)} {column.definition}"
            for column in columns
        ]
        create = f"CREATE TABLE {_name(table)} (\n" + ",\n".join(lines + constraints) + "\n);\n"
        if inline:
            return _comment(description) + create
        return create + "".join(_comments_on(table, description, columns))

    def _constraint(self, table: str, key: str, kind: str, columns: list[str]) -> str:
        name = _name(self._names.claim(f"{table}_{key}"))
        return f"  CONSTRAINT {name} {kind} ({', '.join(map(_name, columns))})"

    def _table_name(self, declared: str) -> str:
        is_reserved = declared.lower().startswith(self._database.own_prefix)
        return self._claim(self._names, declared, declared, prefix="_" if is_reserved else "")

    def _claim(self, names: Names, declared: str, place: str, prefix: str = "") -> str:
        name = names.claim(prefix + _one_line(declared) or "_")
        if name != declared:
            self._losses.add("a name that the database cannot take is changed", f"{place} to {name}")
        return name


def _reference(table: str, role: Role) -> str:
    return f"TEXT REFERENCES {_name(table)} ({_name(INTERNAL_KEY)}){_ACTIONS[role.on_delete]}"


def _comments_on(table: str, description: str | None, columns: list[_Column]) -> Iterator[str]:
    if description:
        yield f"COMMENT ON TABLE {_name(table)} IS {_literal(description)};\n"
    for column in columns:
        if column.description:
            name = f"{_name(table)}.{_name(column.name)}"
            yield f"COMMENT ON COLUMN {name} IS {_literal(column.description)};\n"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _literal(text: str) -> str:
    """Write a value as an SQL literal.

    On one line, and the same whatever `standard_conforming_strings` is.
    """
    escaped = text.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n")
    # PostgreSQL's text cannot hold a NUL.
    escaped = escape_unprintable(escaped, lambda char: f"\\U{ord(char) or 0xFFFD:08X}")
    return f"E'{escaped}'" if "\\" in escaped else f"'{escaped}'"


def _comment(text: str | None, indent: str = "") -> str:
    return "".join(f"{indent}-- {_one_line(line)}".rstrip() + "\n" for line in (text or "").splitlines())


def _one_line(text: str) -> str:
    return escape_unprintable(text.replace("\n", " "), lambda _: " ")
