"""The one validator, for the dialects' schemas and for teams' own.

It never fetches a `$ref`, and no pattern can hang it: patterns run in linear time, but for those with
lookaround or backreferences, which get a limited number of steps.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NoReturn

import jsonschema_rs
from msgspec import Struct

from memlint.parse.dates import read_date
from memlint.validation.pointers import subschema

JsonSchema = dict[str, Any]
Path = tuple[str | int, ...]
MAX_PATTERN_STEPS = 20_000


class BadSchemaError(Exception):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.message = message
        self.path = path


class Violation(Struct, frozen=True):
    # Where a property is missing or undeclared, this ends with its name: each has its own violation.
    path: Path
    keyword: str
    # What the keyword asks for. For `anyOf` and `oneOf`, what the nearest alternative does, if that is known.
    expected: Any
    found: Any
    # The subschema that holds the keyword.
    schema: Mapping[str, Any]
    # The library's own words.
    message: str


class Validator:
    def __init__(self, schema: JsonSchema) -> None:
        self.schema = schema
        try:
            self._compiled = jsonschema_rs.validator_for(
                schema,
                validate_formats=True,
                formats={"date": _is_iso_date},
                retriever=_refuse,
                pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=MAX_PATTERN_STEPS),
            )
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            path = tuple(getattr(error, "instance_path", ()))
            raise BadSchemaError(getattr(error, "message", str(error)), path) from None
        self.is_valid = self._compiled.is_valid

    def violations(self, value: Any) -> list[Violation]:
        """List the ways in which a value breaks the schema.

        Those that come from a condition follow those of the plain keywords.
        """
        errors = sorted(self._compiled.iter_errors(value), key=_is_conditional)
        return [violation for error in errors for violation in self._violations(error)]

    def _violations(self, error: jsonschema_rs.ValidationError) -> Iterator[Violation]:
        keyword, details = error.kind.name, error.kind.as_dict()
        expected: Any = next(iter(details.values()), None)
        path = tuple(error.instance_path)
        paths = [path]
        if keyword == "required":
            paths = [(*path, expected)]
        elif keyword in ("additionalProperties", "unevaluatedProperties"):
            keyword, paths = "additionalProperties", [(*path, name) for name in expected]
        elif keyword == "propertyNames":
            paths = [(*path, expected.instance)]
        elif keyword == "pattern" and "error" in details:
            keyword = "patternSteps"
        holder = subschema(self.schema, error.schema_path[:-1]) or {}
        if keyword in ("anyOf", "oneOf") and keyword in holder:
            from memlint.validation.explain import nearest_alternative

            expected = nearest_alternative(self.schema, keyword, holder[keyword], error.instance)
        return (Violation(at, keyword, expected, error.instance, holder, error.message) for at in paths)


def _is_conditional(error: jsonschema_rs.ValidationError) -> bool:
    return "then" in error.evaluation_path or "else" in error.evaluation_path


def _refuse(uri: str) -> NoReturn:
    raise ValueError(f"memlint never fetches a $ref: copy {uri} into $defs")


@lru_cache(maxsize=8192)
def _is_iso_date(text: str) -> bool:
    return read_date(text).iso == text
