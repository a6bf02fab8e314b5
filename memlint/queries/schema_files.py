"""Opening a schema by path or by a dialect's name, compiling it, and checking records against it."""

from collections.abc import Sequence

from msgspec.structs import replace

from memlint.findings.records import records_result
from memlint.model.finding import Fault, Result
from memlint.model.store import SchemaFile, Store
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.secrets import find_secrets
from memlint.queries.schema_built_in import built_in_schema, is_built_in
from memlint.schema.readers.load import read_schema
from memlint.schema.records.check import Records
from memlint.schema.records.file import MAX_RECORDS_SIZE, read_records
from memlint.schema.source import FaultySchemaError, is_json, refusal
from memlint.schema.writers.targets import Compiled, compile_schema
from memlint.system.paths import absolute
from memlint.system.reading import read_text
from memlint.system.resources import read_resource


def open_schema(name: str, stores: Sequence[Store] = (), *, lenient: bool = False) -> SchemaFile:
    """Open a schema file, or else a dialect's schema as `built_in_schema` gives it."""
    if is_built_in(name):
        return built_in_schema(name, stores, lenient=lenient)
    return SchemaFile(absolute(name), read_text(absolute(name)))


def compile_file(name: str, target: str, entity: str | None = None, stores: Sequence[Store] = ()) -> Compiled:
    file = open_schema(name, stores, lenient=target == "json-schema")
    compiled = compile_schema(read_schema(file), target, entity)
    _refuse_secrets(file, compiled.text)
    if target == "markdown" and is_built_in(name):
        # A dialect has rules about file names and bodies too, which no schema of fields holds.
        return replace(compiled, text=f"{compiled.text}\n{read_resource('grammar', f'{name}.guide.md')}")
    return compiled


def validate_records(schema_name: str, records_path: str) -> Result:
    schema = read_schema(open_schema(schema_name, lenient=True))
    text = read_text(absolute(records_path), MAX_RECORDS_SIZE)
    try:
        records = read_records(text, as_json=is_json(records_path, text))
    except FaultySchemaError as error:
        raise refusal(records_path, text, error.faults, "a readable records file") from None
    return records_result(records_path, text, Records(schema, records))


def _refuse_secrets(file: SchemaFile, compiled: str) -> None:
    """Output is masked, and a schema with a masked value would be a different schema."""
    spans = [secret.span for secret in find_secrets(file.text)]
    # An escape in the source can hide one.
    if spans or find_secrets(compiled):
        hint = "remove it, and revoke it if it is real"
        faults = [Fault(span, "the schema holds a secret", hint) for span in spans or [WHOLE_FILE]]
        raise refusal(file.path, file.text, faults, "safe to compile")
