"""Finding the fault that a user should fix, where jsonschema-rs only says that something is wrong.

jsonschema does this: it reports every error of a schema, and picks the likeliest of several alternatives.
It is slow to import, so only a failure leads here.
"""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

Path = tuple[str | int, ...]


def schema_errors(schema: Any) -> Iterator[tuple[Path, str]]:
    """Check a JSON Schema against its draft's meta-schema, and yield each place that is wrong, once."""
    is_named = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
    draft = (
        validators.validator_for(schema, default=Draft202012Validator) if is_named else Draft202012Validator
    )
    errors = (best_match([error]) for error in draft(draft.META_SCHEMA).iter_errors(schema))
    yield from {tuple(error.absolute_path): error.message for error in errors}.items()


def nearest_alternative(root: Any, keyword: str, alternatives: Any, value: Any) -> str | None:
    """Say what keeps a value from the alternative of `anyOf` or `oneOf` that it comes nearest to."""
    # Python's patterns can hang, so alternatives that have one are left unexplained.
    if "'pattern" in repr(root):
        return None
    draft = validators.validator_for(root, default=Draft202012Validator)
    try:
        error = best_match(
            draft(root, registry=Registry()).evolve(schema={keyword: alternatives}).iter_errors(value)
        )
    except (Unresolvable, RecursionError):
        return None
    if error is None or error.parent is None:
        return None
    place = ".".join(map(str, error.absolute_path))
    return f"{place}: {error.message}" if place else error.message
