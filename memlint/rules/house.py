"""A team's own rules. They are data, so that checking a stranger's repository runs none of its code."""

from __future__ import annotations

import json
import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from memlint.model.finding import Fault
from memlint.model.settings import HouseRule
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.names import nfc
from memlint.parse.patterns import PatternError, path_matcher, text_pattern
from memlint.parse.quoting import listing, quoted
from memlint.rules.rule import BadRuleError, Faults, Rule
from memlint.validation.values import items, reader_for

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile
    from memlint.validation.validator import Validator

Condition = Callable[["MemoryFile"], bool]


def compile_rule(rule: HouseRule) -> Rule:
    if not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", rule.id):
        raise BadRuleError("id", f"the id {quoted(rule.id)} must be lower-case words joined by `-`")
    if not rule.message.strip():
        raise BadRuleError("message", f"the rule `{rule.id}` has an empty `message`")
    checks: list[Callable[[MemoryFile], Faults]] = []
    if rule.must_match is not None:
        checks.append(partial(_must_match, rule, _pattern("must-match", rule.must_match)))
    if rule.must_not_match is not None:
        checks.append(partial(_must_not_match, rule, _pattern("must-not-match", rule.must_not_match)))
    if rule.fields is not None:
        checks.append(_FieldCheck(rule, rule.fields))
    if not checks:
        message = f"the rule `{rule.id}` checks nothing: give it `must-match`, `must-not-match` or `fields`"
        raise BadRuleError("id", message)
    conditions = [_condition(key, wanted) for key, wanted in rule.where.items()]

    def check(file: MemoryFile) -> Faults:
        for applies in conditions:
            if not applies(file):
                return
        for one in checks:
            yield from one(file)

    return Rule(
        id=rule.id, doc=_manual(rule), kind="file", check=check, scope="memory", severity=rule.severity
    )


def _pattern(key: str, pattern: str) -> Any:
    try:
        return text_pattern(nfc(pattern))
    except PatternError as error:
        raise BadRuleError(key, f"`{key}` is not a valid pattern: {error}") from None


def _must_match(rule: HouseRule, pattern: Any, file: MemoryFile) -> Faults:
    if not pattern.search(_searched(file.text)):
        yield Fault(WHOLE_FILE, rule.message, rule.help)


def _must_not_match(rule: HouseRule, pattern: Any, file: MemoryFile) -> Faults:
    data = _searched(file.text)
    if not pattern.search(data):
        return
    dropped = _dropped(file.text)
    byte = start = 0
    for match in pattern.finditer(data):
        if found := match[0].decode(errors="ignore"):
            start += len(data[byte : match.start()].decode(errors="ignore"))
            byte, end = match.start(), start + len(found)
            span = start + bisect_left(dropped, start), end + bisect_left(dropped, end)
            # The subject is not what matched: a baseline would hold the very words that are forbidden.
            yield Fault(span, rule.message, rule.help)


def _searched(text: str) -> bytes:
    """Give a text as patterns see it: without CRs, and with each accented letter as one character."""
    return nfc(text.replace("\r\n", "\n") if "\r" in text else text).encode()


def _dropped(text: str) -> list[int]:
    """List, for each character that `_searched` leaves out, the place there that it belongs to."""
    places: list[int] = []
    for run in re.finditer(r"\r\n|[ -~]?[^\0-\x7f]+", text):
        kept = len(_searched(run[0]).decode())
        places += [run.start() - len(places) + kept - 1] * (len(run[0]) - kept)
    return places


class _FieldCheck:
    def __init__(self, rule: HouseRule, schema: dict[str, Any]) -> None:
        from memlint.validation.validator import BadSchemaError, Validator

        self._rule = rule
        try:
            # TOML has dates, and JSON does not.
            schema = json.loads(json.dumps(schema, default=str))
            self._validator: Validator = Validator(schema)
        except BadSchemaError as error:
            raise BadRuleError("fields", f"`fields` is not a valid JSON Schema: {error.message}") from None
        self._readers = {key: reader_for(field) for key, field in schema.get("properties", {}).items()}
        # Most schemas ask about a few fields by name, and reading the others would take most of the time.
        is_simple = schema.keys() <= {"required", "properties"}
        self._keys = {*self._readers, *schema.get("required", ())} if is_simple else None

    def __call__(self, file: MemoryFile) -> Faults:
        from memlint.validation.messages import describe

        if file.document.opaque:
            return
        untyped = reader_for({})
        values = {
            key: self._readers.get(key, untyped)(node)
            for key, node in file.fields.items()
            if node.value is not None and (self._keys is None or key in self._keys)
        }
        if self._validator.is_valid(values):
            return
        for violation in self._validator.violations(values):
            key = str(violation.path[0]) if violation.path else ""
            node = file.fields.get(key)
            span = node.find(violation.path[1:]).span if node else WHOLE_FILE
            yield Fault(span, f"{self._rule.message}: {describe(violation)[0]}", self._rule.help, key)


def _condition(key: str, wanted: Any) -> Condition:
    values = wanted if isinstance(wanted, list) else [wanted]
    if not values or any(isinstance(value, list | dict) for value in values):
        raise BadRuleError(key, f"in `where`, {quoted(key)} takes one value or a list of them")
    if key == "path":
        try:
            matches = path_matcher(map(str, values))
        except PatternError as error:
            raise BadRuleError(key, f"`path` is not a valid pattern: {error}") from None
        return lambda file: matches(file.path) or matches(posixpath.join(file.settings.folder, file.path))
    folded = {nfc(str(value)).casefold() for value in values}
    if key == "type":
        return lambda file: (file.document.type or "").casefold() in folded
    return lambda file: (
        key in file.fields
        and any(
            nfc(str(node.value)).strip().casefold() in folded
            for node in [file.fields[key], *items(file.fields[key])]
        )
    )


def _manual(rule: HouseRule) -> str:
    where = [f"`{key}` is {_spelled(wanted)}" for key, wanted in rule.where.items()]
    demands = {
        f"must match `{rule.must_match}`": rule.must_match,
        f"must not match `{rule.must_not_match}`": rule.must_not_match,
        f"must have fields that fit `{_spelled(rule.fields)}`": rule.fields,
    }
    subject = f"A memory whose {listing(where)}" if where else "Every memory"
    terms = listing([demand for demand, given in demands.items() if given is not None])
    parts = [
        " ".join(rule.message.split()),
        f"A house rule, from the configuration. {subject} {terms}.",
        rule.help,
    ]
    return "\n\n".join(filter(None, parts))


def _spelled(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
