"""What is wrong is named, where the validator only knows that something is."""

import json


def test_every_fault_of_a_json_schema_is_listed(repo):
    schema = {"type": "object", "required": "a", "properties": {"a": {"type": "text"}, "b": {"minimum": "1"}}}
    done = repo.write({"s.json": json.dumps(schema)}).run("schema", "compile", "s.json", "--to", "markdown")
    assert done.returncode == 2
    assert all(
        f"`{place}`" in done.stderr for place in ("required", "properties.a.type", "properties.b.minimum")
    )


def test_the_nearest_alternative_is_explained(repo):
    cost = {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/price"}]}
    price = {"type": "object", "properties": {"amount": {"type": "integer", "minimum": 1}}}
    schema = {"type": "object", "properties": {"cost": cost}, "$defs": {"price": price}}
    repo.write({"s.json": json.dumps(schema), "r.json": '{"cost": {"amount": 0}}'})
    (finding,) = repo.json("schema", "validate", "s.json", "r.json")["findings"]
    assert "amount" in finding["message"] + finding["help"]
    assert "less than the minimum of 1" in finding["help"]
