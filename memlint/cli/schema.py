"""`memlint schema`."""

import os
from contextlib import suppress

import click

from memlint.cli.options import (
    StoreOptions,
    diff_option,
    format_option,
    output_option,
    paths_argument,
    store_options,
)
from memlint.cli.streams import emit, in_colour, note
from memlint.discovery.search import NoStoreError
from memlint.model.errors import MemlintError
from memlint.output import findings
from memlint.output.diff import render_replacement
from memlint.output.json import to_json
from memlint.output.schema_changes import render
from memlint.output.schema_usage import render_drift, render_frequencies
from memlint.output.terminal import visible
from memlint.queries.schema_built_in import is_built_in
from memlint.queries.schema_changes import compare
from memlint.queries.schema_files import compile_file, open_schema, validate_records
from memlint.queries.schema_usage import drift, infer
from memlint.schema.writers.targets import TARGETS, Compiled, compile_schema

_TARGET = click.Choice(list(TARGETS))


@click.group("schema")
def command() -> None:
    """Compile, validate against, compare and infer schemas.

    A schema is a file in XMD, Picoschema or JSON Schema, or one of the names `governed` and `cards`.

    \b
    Example:
      memlint schema compile memory.xmd.yml --to sqlite
    """


@command.command("compile")
@click.argument("file", type=click.Path(readable=False))
@click.option("--to", "target", type=_TARGET, required=True, help="The language to write.")
@click.option("--entity", metavar="NAME", help="Only this object or entity.")
@click.option(
    "--store", metavar="PATH", type=click.Path(), help="Take owners, domains and types from this store."
)
@output_option
@diff_option
@store_options
def compile_command(
    file: str,
    target: str,
    entity: str | None,
    store: str | None,
    output: str | None,
    diff: bool,
    options: StoreOptions,
) -> None:
    """Translate a schema into another language.

    Whatever the target cannot say is listed on standard error. `governed` and `cards` get the owners, domains
    and types of the stores found from the working folder.

    \b
    Examples:
      memlint schema compile memory.xmd.yml --to postgres
      memlint schema compile governed --to markdown -o docs/writing-memories.md
    """
    if store and not is_built_in(file):
        raise MemlintError("--store applies only to the schemas `governed` and `cards`")
    views = []
    if store:
        views = options.load([store], allow_empty=True).views
    elif is_built_in(file):
        with suppress(NoStoreError):
            views = options.load([], allow_empty=True).views
    compiled = compile_file(file, target, entity, [view.store for view in views])
    if output and os.path.exists(output) and os.path.exists(file) and os.path.samefile(output, file):
        raise MemlintError(f"{output} is the schema being compiled; write to another file")
    _deliver(compiled, output, diff)


@command.command("validate")
@click.argument("schema", type=click.Path(readable=False))
@click.argument("records", type=click.Path(readable=False))
@format_option(*findings.FORMATS)
def validate_command(schema: str, records: str, format: str) -> int:
    """Check extracted records, in JSON or YAML, against a schema.

    \b
    Example:
      memlint schema validate memory.xmd.yml extracted.json
    """
    result = validate_records(schema, records)
    emit(findings.render(result, format, verbose=True, colour=in_colour()))
    return result.fails()


@command.command("diff")
@click.argument("old", type=click.Path(readable=False))
@click.argument("new", type=click.Path(readable=False))
@click.option("--store", metavar="PATH", type=click.Path(), help="Name its files that would stop passing.")
@format_option("text", "json")
@store_options
def diff_command(old: str, new: str, store: str | None, format: str, options: StoreOptions) -> int:
    """Classify each change between two schemas as safe, breaking or destructive.

    Exits 1 unless all are safe.

    \b
    Example:
      memlint schema diff old.yml memory.xmd.yml --store memory
    """
    comparison = compare(open_schema(old), open_schema(new), options.load_stores([store]) if store else None)
    emit(to_json(comparison) if format == "json" else _printable(render(comparison)))
    return not comparison.is_safe


@command.command("infer")
@click.argument("kind", metavar="TYPE")
@paths_argument
@click.option(
    "--to", "target", type=_TARGET, default="picoschema", show_default=True, help="The language to write."
)
@output_option
@diff_option
@store_options
def infer_command(
    kind: str, paths: tuple[str, ...], target: str, output: str | None, diff: bool, options: StoreOptions
) -> None:
    """Propose a schema from the memories of one type.

    A field that all of them state is required, and one that a quarter state is optional. The counts go to
    standard error.

    \b
    Example:
      memlint schema infer Person -o memory/schema/Person.md
    """
    if output and os.path.isfile(output):
        raise MemlintError(f"{output} exists, and a proposal does not replace it; write to another file")
    inference = infer(options.load_stores(paths), kind)
    note(render_frequencies(inference))
    _deliver(compile_schema(inference.schema, target, keep_lists=True), output, diff)


@command.command("drift")
@click.argument("kind", metavar="TYPE")
@paths_argument
@format_option("text", "json")
@store_options
def drift_command(kind: str, paths: tuple[str, ...], format: str, options: StoreOptions) -> None:
    """Show where the memories of one type have moved away from their schema.

    \b
    Example:
      memlint schema drift Person
    """
    found = drift(options.load_stores(paths), kind)
    emit(to_json(found) if format == "json" else _printable(render_drift(found)))


def _deliver(compiled: Compiled, output: str | None, diff: bool) -> None:
    if not output or output == "-":
        emit(compiled.text)
    elif diff:
        emit(render_replacement(output, compiled.text))
    else:
        os.makedirs(os.path.dirname(output) or ".", exist_ok=True)
        emit(compiled.text, output)
    for loss in compiled.losses:
        note(f"note: {loss}")


def _printable(text: str) -> str:
    return "\n".join(map(visible, text.split("\n")))
