"""Opening a schema by path or by a dialect's name, compiling it, and checking records against it."""

import json
import os
from typing import Any

from msgspec.structs import replace

from memlint.model.finding import Fault, Result
from memlint.model.store import SchemaFile
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.secrets import find_secrets, mask
from memlint.schema.readers.load import read_schema
from memlint.schema.source import FaultySchemaError, is_json, refusal
from memlint.schema.writers.targets import Compiled, compile_schema
from memlint.system.paths import absolute
from memlint.system.reading import read_text
from memlint.system.resources import read_resource

BUILT_IN = ("governed", "cards")


def open_schema(name: str, *, lenient: bool = False) -> SchemaFile:
    """`lenient` has a built-in schema allow what `check` reads as meant, for use on values as they are."""
    if not _is_built_in(name):
        return SchemaFile(absolute(name), read_text(absolute(name)))
    from memlint.dialects.fields import published_schema

    schema = published_schema(name)
    for key, field in schema["properties"].items() if lenient else ():
        if key not in schema["required"]:
            _allow_shorthand(field)
    return SchemaFile(absolute(f"{name}.json"), json.dumps(schema))


def compile_file(name: str, target: str, entity: str | None = None) -> Compiled:
    file = open_schema(name, lenient=target == "json-schema")
    compiled = compile_schema(read_schema(file), target, entity)
    _refuse_secrets(file, compiled.text)
    if target == "markdown" and _is_built_in(name):
        # A dialect has rules about file names and bodies too, which no schema of fields holds.
        return replace(compiled, text=f"{compiled.text}\n{read_resource('grammar', f'{name}.guide.md')}")
    return compiled


def validate_records(schema_name: str, records_path: str) -> Result:
    from memlint.findings.records import records_result
    from memlint.schema.records.check import check_records
    from memlint.schema.records.file import MAX_RECORDS_SIZE, read_records

    schema = read_schema(open_schema(schema_name, lenient=True))
    text = read_text(absolute(records_path), MAX_RECORDS_SIZE)
    try:
        records = read_records(text, as_json=is_json(records_path, text))
    except FaultySchemaError as error:
        raise refusal(records_path, text, error.faults, "a readable records file") from None
    # Masking comes after the check, since two keys may differ only in a secret.
    faults = check_records(schema, records)
    return records_result(records_path, mask(text) if faults else "", faults)


def _refuse_secrets(file: SchemaFile, compiled: str) -> None:
    """Output is masked, and a schema with a masked value would be a different schema."""
    spans = [secret.span for secret in find_secrets(file.text)]
    # An escape in the source can hide one.
    if spans or find_secrets(compiled):
        hint = "remove it, and revoke it if it is real"
        faults = [Fault(span, "the schema holds a secret", hint) for span in spans or [WHOLE_FILE]]
        raise refusal(file.path, file.text, faults, "safe to compile")


def _allow_shorthand(field: dict[str, Any]) -> None:
    """An optional field may be left empty, and a list of one may be written as its value."""
    if "enum" not in field:
        single = ["string"] if field["type"] == "array" and "minItems" not in field else []
        field["type"] = [field["type"], *single, "null"]


def _is_built_in(name: str) -> bool:
    return name in BUILT_IN and not os.path.isfile(name)
