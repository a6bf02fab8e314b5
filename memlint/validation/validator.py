"""The one validator, for the dialects' schemas and for teams' own.

jsonschema-rs says whether a value is valid, in under a microsecond. jsonschema explains why not, and is
imported only then. Neither may fetch a `$ref`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any, NoReturn

import jsonschema_rs
from msgspec import Struct

from memlint.parse.dates import read_date

JsonSchema = dict[str, Any]
Path = tuple[str | int, ...]


class BadSchemaError(Exception):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.message = message
        self.path = path


class Violation(Struct, frozen=True):
    # For `required` and `additionalProperties`, this ends with a property's name: each has its own violation.
    path: Path
    keyword: str
    # The keyword's value in the schema.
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
            self._fast = _compile(schema)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            path = tuple(getattr(error, "instance_path", ()))
            raise BadSchemaError(getattr(error, "message", str(error)), path) from None
        self.is_valid = self._fast.is_valid

    def violations(self, value: Any) -> list[Violation]:
        if self.is_valid(value):
            return []
        try:
            explained = list(self.explain(value))
        except (re.error, RecursionError):  # a pattern that Python cannot read, or a `$ref` loop
            explained = []
        # Should the two ever disagree, an invalid value must still not pass.
        return explained or [
            Violation(tuple(error.instance_path), "", None, error.instance, {}, error.message)
            for error in self._fast.iter_errors(value)
        ]

    def explain(self, value: Any) -> Iterator[Violation]:
        for error in self._explainer.iter_errors(value):
            schema = error.schema if isinstance(error.schema, dict) else {}
            path = tuple(error.absolute_path)
            keyword = error.validator or "false"
            yield Violation(path, keyword, error.validator_value, error.instance, schema, error.message)

    @cached_property
    def _explainer(self) -> Any:
        from jsonschema import Draft202012Validator, validators
        from referencing import Registry

        draft = validators.validator_for(self.schema, default=Draft202012Validator)
        # jsonschema drops our keywords wherever it meets `$schema`, as it would through `$ref: "#"`.
        schema = {key: value for key, value in self.schema.items() if key != "$schema"}
        return _extended(draft)(schema, registry=Registry())


def _compile(schema: JsonSchema) -> Any:
    return jsonschema_rs.validator_for(
        schema, validate_formats=True, formats={"date": _is_iso_date}, retriever=_refuse
    )


def _refuse(uri: str) -> NoReturn:
    raise ValueError(f"memlint never fetches a $ref: copy {uri} into $defs")


@lru_cache(maxsize=8192)
def _is_iso_date(text: str) -> bool:
    return read_date(text).iso == text


@cache
def _extended(draft: Any) -> Any:
    """jsonschema's `$` admits a trailing newline, and its formats depend on what is installed.

    So `pattern` and `format` are put to the library that gave the verdict.
    """
    from jsonschema import ValidationError, validators

    def delegate(keyword: str) -> Any:
        @cache
        def compiled(expected: str) -> Any:
            return _compile({keyword: expected})

        def check(_validator: Any, expected: str, found: Any, _schema: Any) -> Iterator[ValidationError]:
            if not compiled(expected).is_valid(found):
                yield ValidationError(f"{found!r} does not match the {keyword} {expected!r}")

        return check

    def required(_validator: Any, names: list[str], found: Any, _schema: Any) -> Iterator[ValidationError]:
        if isinstance(found, dict):
            for name in names:
                if name not in found:
                    yield ValidationError(f"{name!r} is a required property", path=[name])

    def additional(validator: Any, allowed: Any, found: Any, schema: Any) -> Iterator[ValidationError]:
        check = draft.VALIDATORS["additionalProperties"]
        if allowed is not False or not isinstance(found, dict):
            yield from check(validator, allowed, found, schema)
            return
        for name in found:
            for error in check(validator, False, {name: None}, schema):
                yield ValidationError(error.message, path=[name])

    keywords = {
        "pattern": delegate("pattern"),
        "format": delegate("format"),
        "required": required,
        "additionalProperties": additional,
    }
    return validators.extend(draft, keywords)  # type: ignore[no-untyped-call]
