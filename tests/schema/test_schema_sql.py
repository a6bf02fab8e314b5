"""The SQL, run in both databases. Set MEMLINT_TEST_POSTGRES to a connection string to include PostgreSQL."""

import json
import os
import sqlite3
import subprocess

import pytest
from hypothesis import given, settings
from schema_kit import LIBRARY, read, xmd_schemas

from memlint.schema.writers.targets import compile_schema

POSTGRES = os.environ.get("MEMLINT_TEST_POSTGRES")
needs_postgres = pytest.mark.skipif(not POSTGRES, reason="MEMLINT_TEST_POSTGRES is not set")
DESCRIPTION = 'it\'s "here"; \\ :name $$ */ \n\'); DROP TABLE "Order"; --\r\n\\q\nend'
ROWS = """
    INSERT INTO "Member" (xuid, card) VALUES ('m1', 'M-1'), ('m2', 'M-2');
    INSERT INTO "Tool" (xuid, tag, size) VALUES ('t1', 'T-1', 99), ('t2', NULL, NULL);
    INSERT INTO borrowed (member, tool) VALUES ('m1', 't1');
"""


class RefusedError(Exception):
    pass


def in_sqlite(script, query):
    database = sqlite3.connect(":memory:")
    try:
        database.executescript(script)
    except sqlite3.IntegrityError as error:
        raise RefusedError(error) from None
    return str(database.execute(query).fetchone()[0])


def in_postgres(script, query):
    """In a transaction that is never committed."""
    done = subprocess.run(
        ["psql", POSTGRES, "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"],
        input=f"BEGIN; CREATE SCHEMA scratch; SET search_path = scratch;\n{script}\n{query};".encode(),
        env=os.environ | {"PGCLIENTENCODING": "UTF8"},
        capture_output=True,
        check=False,
    )
    if b"violates" in done.stderr:
        raise RefusedError(done.stderr)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().removesuffix("\n")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=needs_postgres)])
def run(request):
    execute = in_sqlite if request.param == "sqlite" else in_postgres

    def run(schema, statements="", query="SELECT 1"):
        return execute(compile_schema(read(schema), request.param).text + statements, query)

    return run


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO borrowed (member, tool) VALUES ('m2', 't1');",
        "INSERT INTO borrowed (member, tool) VALUES ('t1', 't2');",
        """INSERT INTO "Member" (xuid, card) VALUES ('m3', 'M-1');""",
        """INSERT INTO "Member" (card) VALUES ('M-3');""",
    ],
)
def test_keys_and_references_are_enforced(run, statement):
    assert run(LIBRARY, ROWS, "SELECT count(*) FROM borrowed") == "1"
    with pytest.raises(RefusedError):
        run(LIBRARY, ROWS + statement)


def test_deletion_clears_one_end_and_takes_the_row_with_the_other(run):
    assert (
        run(LIBRARY, ROWS + 'DELETE FROM "Member";', "SELECT count(*) FROM borrowed WHERE member IS NULL")
        == "1"
    )
    assert run(LIBRARY, ROWS + 'DELETE FROM "Tool";', "SELECT count(*) FROM borrowed") == "0"


def awkward():
    text = {"type": "str", "description": DESCRIPTION}
    fields = dict.fromkeys(["order", "Order", "xuid", "xmin", "select"], text)
    names = ["Order", "Order_xuid", "sqlite_master", "pg_class", "L" * 63, "L" * 62 + "M"]
    entity = {"description": DESCRIPTION, "fields": fields, "primary_key": ["order", "Order"]}
    roles = {"from": {"type": "pg_class"}, "ctid": {"type": "Order"}}
    relation = {"objects": roles, "keys": {"unique_key": ["from"]}}
    relations = dict.fromkeys(["order", "Order", "group"], relation)
    return json.dumps({"title": DESCRIPTION, "objects": dict.fromkeys(names, entity), "relations": relations})


def test_awkward_names_and_descriptions_stay_text(run):
    assert (
        run(
            awkward(),
            """INSERT INTO "Order" (xuid, "order") VALUES ('1', 'x');""",
            'SELECT "order" FROM "Order"',
        )
        == "x"
    )
    assert "Order.xuid to xuid_2" in "".join(compile_schema(read(awkward()), "sqlite").losses)


def test_a_name_from_json_schema_is_quoted(run):
    schema = json.dumps({"title": 'a"b', "properties": {'c"; --': {"type": "string"}}})
    assert run(schema, query='SELECT count("c""; --") FROM "a""b"') == "0"


@needs_postgres
def test_postgres_keeps_a_description_as_it_was_written():
    script = compile_schema(read(awkward()), "postgres").text
    assert in_postgres(script, """SELECT obj_description('"Order"'::regclass)""") == DESCRIPTION


@needs_postgres
@settings(max_examples=15)
@given(xmd_schemas())
def test_postgres_makes_a_table_for_each_object_and_relation(schema):
    tables = in_postgres(
        compile_schema(schema, "postgres").text, "SELECT count(*) FROM pg_tables WHERE schemaname = 'scratch'"
    )
    assert int(tables) == len(schema.entities) + len(schema.relations)
