"""Checking one memory against one entity: its frontmatter, observations and relations."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from msgspec.structs import replace

from memlint.analysis.suggest import Suggester
from memlint.model.document import Document, Observation
from memlint.model.finding import Fault, Severity
from memlint.model.syntax import WHOLE_FILE, Node, Span
from memlint.parse.quoting import quoted
from memlint.schema.model import Entity, Field
from memlint.schema.source import mapping_at, spot
from memlint.schema.writers.json_schema import entity_schema, value_schema
from memlint.validation.messages import describe, dotted
from memlint.validation.validator import JsonSchema, Path, Validator, Violation
from memlint.validation.values import declared_keys, reader_for

# Where a memory states the entity's fields. In the body they are observations and relations.
Where = Literal["frontmatter", "body", "either"]
# Claude Code writes these on every save, so no schema can keep them out.
ADDED_BY_CLAUDE_CODE = {"node_type", "originSessionId", "modified"}
_SEVERITIES: dict[str | None, Severity] = {"strict": "error", "warn": "warning"}


class SchemaFault(Fault):
    # The top-level key that it is about, if any.
    frontmatter_key: str | None = None


class _Check:
    def __init__(self, schema: JsonSchema, *, keep_empty: bool = False) -> None:
        self.read = reader_for(schema, keep_empty=keep_empty)
        self.validator = Validator(schema)

    def accepts(self, text: str) -> bool:
        return self.validator.is_valid(self.read(Node(text, 0, 0)))


class Contract:
    def __init__(self, entity: Entity, where: Where, written: JsonSchema | None = None) -> None:
        self.entity = entity
        self._written = written
        self._either = where == "either"
        self._in_notes = where == "body"
        # An object can be spelled out only in the frontmatter, but an observation of its name counts.
        self.in_body = {
            field.name: field
            for field in (() if where == "frontmatter" else entity.fields)
            if not field.frontmatter and field.name != "tags"
        }
        self.in_frontmatter = {
            field.name: replace(field, required=False) if self.in_body.get(field.name) is field else field
            for field in entity.fields
            if where != "body" or field.always_in_frontmatter
        }
        # A note's tags are a list, however the schema declares them.
        if where != "frontmatter" and (tags := self.in_frontmatter.get("tags")) and tags.kind == "string":
            self.in_frontmatter["tags"] = replace(tags, many=True)
        # The entity that each relation must link to.
        self.targets = {name: field.target for name, field in self.in_body.items() if field.target}
        self._needed = [field for field in self.in_body.values() if field.needed]
        self._observed = {
            name: _Check(value_schema(field))
            for name, field in self.in_body.items()
            if field.enum or field.kind in ("integer", "number", "boolean")
        }
        # Picoschema's `(*)`, which gives the type of every undeclared observation.
        others = entity.keywords.get("additionalProperties", {}) if where != "frontmatter" else {}
        self._others = _Check(others) if others.get("type") in ("integer", "number", "boolean") else None

    def fault(
        self, span: Span, message: str, hint: str | None, about: str, cause: str = "", key: str | None = None
    ) -> SchemaFault:
        """Make a fault against this schema. `cause` is the same wherever one field is broken in one way."""
        name = self.entity.name
        return SchemaFault(
            span,
            f"{message} ({name} schema)",
            hint,
            f"{name} {about}",
            severity=_SEVERITIES.get(self.entity.mode),
            cause=cause and f"{name} {cause}",
            frontmatter_key=key,
        )

    def faults(self, document: Document) -> list[SchemaFault]:
        faults = [
            self._missing(document, field) for field in self._needed if not self.states(document, field)
        ]
        for observation in document.observations if self._observed or self._others else ():
            category = observation.category
            if check := self._observed.get(category) if category in self.in_body else self._others:
                faults += self._observation_faults(observation, check)
        if self._frontmatter and not self._frontmatter.validator.is_valid(values := self.values(document)):
            # One fault a value, though it may break several keywords.
            first: dict[Path, Violation] = {}
            for found in self._frontmatter.validator.violations(values):
                if first.setdefault(found.path, found) is found and not self._is_given_empty(document, found):
                    faults.append(self._frontmatter_fault(document, found))
        return faults

    def states(self, document: Document, field: Field) -> bool:
        """Whether the memory gives the field a value."""
        name = field.name
        if self.in_body.get(name) is field:
            if name in (_relations(document) if field.target else _categories(document)):
                return True
            if not self._either and field.kind != "object":
                return False
        return _has_value((document.fields or {}).get(name))

    def values(self, document: Document) -> dict[str, Any]:
        """The frontmatter as the schema wants it read. Only a team's JSON Schema sees empty fields."""
        if self._frontmatter is None:
            return {}
        fields = document.fields or {}
        if self._written:
            fields = self._as_written(fields)
        else:
            fields = {name: fields[name] for name in self.in_frontmatter if _has_value(fields.get(name))}
        values: dict[str, Any] = self._frontmatter.read(Node(fields, 0, 0))
        if not self._written:
            values = {name: value for name, value in values.items() if value != []}
        if "type" in self.in_frontmatter and document.type:
            values.setdefault("type", document.type)
        return values

    def _as_written(self, fields: dict[str, Node]) -> dict[str, Node]:
        """Keep what stands under `metadata` there if the schema declares that, and else at the top."""
        nested = mapping_at(fields.get("metadata"))
        lifted = {name for name, node in nested.items() if fields.get(name) == node}
        left_out = self._always_allowed | (lifted - self._declared if "metadata" in self._declared else set())
        fields = {name: node for name, node in fields.items() if name not in left_out}
        if "metadata" in self._declared and nested:
            kept = {name: node for name, node in nested.items() if name not in self._always_allowed}
            fields["metadata"] = replace(fields["metadata"], value=kept)
        elif lifted:
            del fields["metadata"]
        return fields

    @cached_property
    def _declared(self) -> set[str]:
        return declared_keys(self._written or {})

    @cached_property
    def _always_allowed(self) -> set[str]:
        spelled = json.dumps(self._written)
        return {key for key in ADDED_BY_CLAUDE_CODE if f'"{key}"' not in spelled}

    @cached_property
    def _frontmatter(self) -> _Check | None:
        if self._written:
            return _Check(self._written, keep_empty=True)
        fields = tuple(self.in_frontmatter.values())
        return _Check(entity_schema(replace(self.entity, fields=fields))) if fields else None

    def _is_given_empty(self, document: Document, violation: Violation) -> bool:
        """Basic Memory takes `[]` and `""` for a required key's value."""
        if not (self._in_notes and violation.keyword == "required" and len(violation.path) == 1):
            return False
        node = (document.fields or {}).get(str(violation.path[0]))
        return node is not None and node.value is not None

    def _missing(self, document: Document, field: Field) -> SchemaFault:
        name = field.name
        line = f"- {name} [[…]]" if field.target else f"- [{name}] …"
        sort = "relation" if field.target else "observation"
        message, hint = f"the required {sort} {quoted(name)} is missing", f"add `{line}`"
        kinds, categories = _relations(document), _categories(document)
        same, other = (kinds, categories) if field.target else (categories, kinds)
        if self._either or field.kind == "object":
            message, hint = f"{quoted(name)} is required", f"add `{name}:` to the frontmatter"
        elif name in (document.fields or ()):
            message += f"; the frontmatter has {quoted(name)}, which does not count as one"
            hint = f"move {quoted(name)} to `settings.frontmatter` in the schema, or {hint} to each note"
        elif name in other:
            hint = f"it is written as {'an observation' if field.target else 'a relation'}: write `{line}`"
        elif near := Suggester(set(same) - self.in_body.keys()).nearest(name):
            hint = f"rename {quoted(near)} to {quoted(name)}, or {hint}"
        return self.fault(
            WHOLE_FILE, message, hint, name, f"{message} {hint}", name if self._either else None
        )

    def _observation_faults(self, observation: Observation, check: _Check) -> Iterator[SchemaFault]:
        if check.accepts(observation.content):
            return
        # Tags stay in an observation's content, and are no part of its value.
        untagged = re.sub(r"(?: #[^\s#]+){1,20}$", "", observation.content)
        for violation in check.validator.violations(check.read(Node(untagged, 0, 0)))[-1:]:
            message, hint = describe(violation, quoted(f"[{observation.category}]"))
            category = observation.category
            first = re.split(r"\s[—–-]\s|[:;(]", untagged, maxsplit=1)[0].strip()
            if first != untagged and check.accepts(first):
                hint = f"write only {quoted(first)}, and put the rest in parentheses after it"
            yield self.fault(observation.span, message, hint, f"{category} {untagged[:60]}", f"[{category}]")

    def _frontmatter_fault(self, document: Document, violation: Violation) -> SchemaFault:
        path = violation.path
        message, hint = describe(violation, None if path else "the frontmatter")
        key = str(path[0]) if path else None
        span = WHOLE_FILE
        if node := (document.fields or {}).get(key or ""):
            node = node.find(path[1:])
            on_key = violation.keyword in ("required", "additionalProperties", "propertyNames")
            span = node.key_span if on_key or node.value is None else spot(node)
        if violation.keyword == "required" and key and len(path) == 1:
            near = Suggester(set(document.fields or ()) - self.in_frontmatter.keys() - {key}).nearest(key)
            hint = f"add `{key}:` to the frontmatter" + (f", or rename {quoted(near)}" if near else "")
        return self.fault(span, message, hint, dotted(path), f"{dotted(path)} {violation.keyword}", key)


def _relations(document: Document) -> list[str]:
    return [link.kind for link in document.links]


def _categories(document: Document) -> list[str]:
    return [observation.category for observation in document.observations]


def _has_value(node: Node | None) -> bool:
    value = node.value if node else None
    return bool(value.strip() if isinstance(value, str) else value)
