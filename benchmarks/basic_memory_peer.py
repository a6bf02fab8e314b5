"""Parse and validate a vault with Basic Memory's own library, for the benchmark to time.

Run it with a Python that has `basic-memory` 0.24.1. It builds no index and leaves no file behind:

    python benchmarks/basic_memory_peer.py VAULT
"""

import argparse
import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from basic_memory.markdown.entity_parser import EntityParser
from basic_memory.picoschema.inference import ObservationData, RelationData
from basic_memory.picoschema.parser import parse_schema_note
from basic_memory.picoschema.validator import validate_note
from loguru import logger


async def read_notes(vault):
    parser = EntityParser(vault)
    return {path: await parser.parse_file(path) for path in sorted(vault.rglob("*.md"))}


def validate(notes):
    """The result for each note whose type has a schema note."""
    schemas = {}
    for note in notes.values():
        if note.frontmatter.type == "schema":
            schema = parse_schema_note(note.frontmatter.metadata)
            schemas[schema.entity.casefold()] = schema
    return [
        validate_note(
            str(path),
            schema,
            [ObservationData(one.category or "note", one.content) for one in note.observations],
            [RelationData(one.type, one.target) for one in note.relations],
            note.frontmatter.metadata,
        )
        for path, note in notes.items()
        if (schema := schemas.get(note.frontmatter.type.casefold()))
    ]


def main():
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("vault", type=Path, help="a folder of notes, with a schema note among them")
    vault = arguments.parse_args().vault.resolve()
    # Its log is no part of the work being timed.
    logger.remove()
    # The library saves a configuration in the home folder, so it gets one that is thrown away.
    with TemporaryDirectory() as home:
        os.environ["HOME"] = home
        results = validate(asyncio.run(read_notes(vault)))
    if not results:
        arguments.error(f"no note in {vault} has a schema note for its type")
    faulty = sum(bool(result.errors or result.warnings) for result in results)
    print(f"validated {len(results)} notes, {faulty} with violations")


if __name__ == "__main__":
    main()
