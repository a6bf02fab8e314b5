"""The changes between two schemas, and the files of a store that they would break."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from memlint.findings.run_rules import run_rules
from memlint.findings.selection import Selection
from memlint.model.store import SchemaFile
from memlint.schema.evolution.diff import SchemaChange, diff_schemas
from memlint.schema.readers.load import read_schema
from memlint.system.paths import shown

if TYPE_CHECKING:
    from memlint.workspace.workspace import Workspace


class Comparison(Struct):
    changes: list[SchemaChange]
    # The files that pass the old schema and not the new one, and for each of them why.
    failing_files: list[str]
    reasons: dict[str, list[str]]
    # How many memories were tried, if a store was.
    memories: int | None = None

    @property
    def is_safe(self) -> bool:
        return not self.failing_files and all(change.impact == "safe" for change in self.changes)


def compare(old: SchemaFile, new: SchemaFile, workspace: Workspace | None = None) -> Comparison:
    changes = diff_schemas(read_schema(old), read_schema(new))
    if workspace is None:
        return Comparison(changes, [], {})
    before, after = _failures(workspace, old), _failures(workspace, new)
    reasons = {shown(path): messages for path, messages in after.items() if path not in before}
    return Comparison(changes, list(reasons), reasons, len(list(workspace.memories())))


def _failures(workspace: Workspace, schema: SchemaFile) -> dict[str, list[str]]:
    failures: dict[str, list[str]] = {}
    selection = Selection.of(["schema-violation", "invalid-field"])
    for view, document, fault in run_rules(workspace.governed_by(schema), selection):
        # A schema's objects are also valid values of `type`.
        if fault.rule == "schema-violation" or fault.subject == "type":
            failures.setdefault(view.store.path_of(document), []).append(fault.message)
    return failures
