"""A violation in plain words: the value found, and what was expected."""

from typing import Any

from memlint.analysis.suggest import did_you_mean
from memlint.model.syntax import Node
from memlint.parse.dates import read_date
from memlint.parse.quoting import listing, quoted
from memlint.parse.secrets import mask
from memlint.validation.validator import MAX_PATTERN_STEPS, Path, Violation
from memlint.validation.values import typed

KIND_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "empty",
}
BOUNDS = {
    "minimum": "be at least {}",
    "maximum": "be at most {}",
    "exclusiveMinimum": "be more than {}",
    "exclusiveMaximum": "be less than {}",
    "multipleOf": "be a multiple of {}",
    "minLength": "have at least {} characters",
    "maxLength": "have at most {} characters",
    "minItems": "have at least {} items",
    "maxItems": "have at most {} items",
    "minProperties": "have at least {} entries",
    "maxProperties": "have at most {} entries",
    "uniqueItems": "hold no item twice",
    "pattern": "match `{}`",
    "format": "be a valid {}",
}
_ALTERNATIVES = {
    "anyOf": "fit one of the alternatives of `anyOf`",
    "oneOf": "fit exactly one of the alternatives of `oneOf`",
}


def describe(violation: Violation, name: str | None = None) -> tuple[str, str | None]:
    """A message and a suggestion. `name` is what to call the value, if not its path."""
    name = name or quoted(dotted(violation.path) or "the document")
    keyword, expected, found = violation.keyword, violation.expected, violation.found
    if keyword == "required":
        return f"{name} is required", None
    if keyword == "format" and expected == "date":
        return (
            f"{name} must be a date, found {found_text(found)}: {read_date(found).problem}",
            "write the day itself, such as `2026-01-31`",
        )
    hint = None
    if keyword == "type":
        kinds = [kind for kind in KIND_WORDS if kind in expected]
        wanted = "be " + listing(
            [KIND_WORDS[kind] for kind in kinds if kind != "null" or len(kinds) == 1], "or"
        )
        if isinstance(found, str) and _is_quoted(found, kinds):
            return f"{name} must {wanted}, found the text {found_text(found)}", "remove the quotes"
    elif keyword in ("enum", "const"):
        members = [member for member in expected if member is not None] if keyword == "enum" else [expected]
        wanted = "be " + listing([found_text(member) for member in members], "or", most=12)
        if isinstance(found, str):
            hint = did_you_mean(found, [member for member in members if isinstance(member, str)])
    elif keyword in BOUNDS:
        wanted = BOUNDS[keyword].format(expected)
        if expected == 1:
            wanted = wanted.replace("entries", "entry").removesuffix("s")
    elif keyword == "additionalProperties":
        return f"{name} is not declared", did_you_mean(
            str(violation.path[-1]), violation.schema.get("properties", ())
        )
    elif keyword in _ALTERNATIVES:
        wanted = _ALTERNATIVES[keyword]
        hint = (
            f"for the nearest one, {quoted(mask(expected), 200)[1:-1]}" if isinstance(expected, str) else None
        )
    elif keyword == "propertyNames":
        return f"the key {name} is not allowed: {quoted(mask(violation.message), 200)[1:-1]}", None
    elif keyword == "patternSteps":
        hint = "write the pattern without lookaround and backreferences, or without nested repetition"
        return f"{name} cannot be checked: the schema's pattern takes over {MAX_PATTERN_STEPS:,} steps", hint
    elif keyword == "falseSchema":
        return f"{name} is not allowed", None
    else:
        return f"{name}: {quoted(mask(violation.message), 200)[1:-1]}", None
    size = len(found) if keyword.endswith("Properties") else None
    return f"{name} must {wanted}, found {found_text(found) if size is None else size}", hint


def _is_quoted(text: str, kinds: list[str]) -> bool:
    """Whether it would be of one of these kinds but for its quotes."""
    kind = {str: "string", int: "integer", float: "number", bool: "boolean"}[type(typed(Node(text, 0, 0)))]
    return kind in kinds or (kind == "integer" and "number" in kinds)


def dotted(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{mask(step)}" for step in path)
    return "".join(steps).removeprefix(".")


def found_text(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}" if value else "an empty list"
    if isinstance(value, dict):
        return "a mapping" if value else "an empty mapping"
    if value is None or value == "":
        return "nothing"
    return quoted(str(value).lower() if isinstance(value, bool) else mask(str(value)))
