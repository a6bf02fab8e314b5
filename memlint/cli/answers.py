"""Carrying out the answers of a review. The lock is held while one is written, and never while waiting."""

import gc
import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from memlint.api import lint
from memlint.cli.options import StoreOptions
from memlint.cli.writing import deliver, did, editing
from memlint.model.errors import MemlintError
from memlint.operations.decay import plan_touch
from memlint.operations.draft import Draft
from memlint.operations.named import one_memory
from memlint.operations.verify import put_verified
from memlint.parse.edits import EditError
from memlint.parse.quoting import counted, listing, quoted
from memlint.queries.review import Sheets
from memlint.queries.stale import Filters
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace


class RefusedError(Exception):
    """An answer was not carried out, and nothing was written."""


class Answers:
    """Each method takes a memory's path as it is shown, and gives a line that says what it did."""

    def __init__(self, sheets: Sheets, options: StoreOptions, *, diff: bool) -> None:
        self.sheets, self.diff = sheets, diff
        self._options = options
        self._stores = [store.path for store in sheets.workspace.stores]

    def verify(self, path: str) -> str:
        """Verify the memory that is shown.

        The snapshot serves for this: the writer checks that the one file is as it was shown.
        """
        workspace, (view, memory) = self.sheets.workspace, self.sheets.memories[path]
        with self._refusing("verified"), editing(lambda: workspace, self._stores, diff=self.diff):
            if view.store.policy.decays:
                touch = plan_touch(workspace.asking([view.store.path_of(memory)]))
                for declined in touch.declined:
                    raise EditError(declined.reason)
                draft = touch.draft
            else:
                put_verified(draft := Draft(workspace), view, memory)
            deliver(draft, diff=self.diff)
        row = self.sheets.rows.get(path)
        remains = (
            " It stays on the list while it cites what has gone."
            if row and any(one.is_wrong for one in row.drift)
            else ""
        )
        return f"{did('Verified', 'verify', diff=self.diff)} {path}.{remains}"

    def retire(self, path: str, successor: str) -> str:
        from memlint.operations.retire.plan import plan_retire

        seen_in, seen = self.sheets.memories[path]
        with self._refusing("retired"), editing(self._load, self._stores, diff=self.diff) as session:
            found = session.workspace.find(seen_in.store.path_of(seen))
            if found is None or found[1].digest != seen.digest:
                raise EditError("it has changed since it was read")
            heir = one_memory(session.workspace, successor, found[0])[1] if successor else None
            plan = plan_retire(session.workspace, *found, heir)
            deliver(plan.draft, diff=self.diff)
        self._refresh()
        said = [
            f"{did('Retired', 'retire', diff=self.diff)} {path}"
            + (f" into {quoted(heir.label)}." if heir else ".")
        ]
        if plan.kept_at:
            said.append(f"It is kept as {shown(plan.kept_at)}.")
        if places := [f"{shown(one.path)}:{one.line}" for one in plan.mentions]:
            said.append(f"It is still mentioned at {listing(places, most=3)}.")
        said += [f"References were not looked for in {gap}." for gap in plan.gaps[:3]]
        return " ".join(said)

    def fix(self, path: str) -> tuple[str, str]:
        """Make all of a memory's fixes, as `check --fix --unsafe-fixes` does. Give its new path too."""
        from memlint.operations.fix.backup import back_up_home_memory
        from memlint.operations.fix.plan import plan_fixes

        file = self._file(path)
        with self._refusing("fixed"), editing(self._load, self._stores, diff=self.diff) as session:
            plan = plan_fixes(session.workspace.asking([file]), unsafe=True)
            copies = [] if self.diff else list(back_up_home_memory(session.workspace, plan.draft))
            deliver(plan.draft, diff=self.diff)
        self._refresh()
        moved = next(
            (one.destination for one in plan.draft.changes if one.path == file and not self.diff), None
        )
        fixed = f"{counted(plan.fixed.total(), 'finding')} ({listing(list(plan.fixed))})"
        said = [
            f"{did('Fixed', 'fix', diff=self.diff)} {fixed}." if plan.fixed else "It has no fix to apply."
        ]
        said += [f"Not fixed: {one.rule}: {one.reason}." for one in plan.declined[:2]]
        said += [f"A copy of it as it was is in {folder}." for folder in copies]
        return shown(moved or file), " ".join(said)

    def edit(self, path: str, is_terminal: bool) -> str:
        if self.diff:
            raise RefusedError("Not edited: --diff writes nothing.")
        file, before = self._file(path), self.sheets.memories[path][1].digest
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        try:
            # From a pipe, the editor must not read the answers that follow.
            subprocess.run(
                [*shlex.split(editor), file], stdin=None if is_terminal else subprocess.DEVNULL, check=False
            )
        except (OSError, ValueError):
            raise RefusedError(f"The editor {quoted(editor)} does not start: set $EDITOR.") from None
        self._refresh()
        if path not in self.sheets.memories or self.sheets.memories[path][1].digest == before:
            return "It is unchanged." if path in self.sheets.memories else f"{path} is no longer a memory."
        findings = lint(self.sheets.workspace.asking([file])).findings
        if errors := [f"line {one.line}: {one.message}" for one in findings if one.severity == "error"]:
            return f"Saved, with {counted(len(errors), 'error')}: {listing(errors, most=2)}."
        return "Saved. If it holds now, verify it."

    def _file(self, path: str) -> str:
        view, memory = self.sheets.memories[path]
        return view.store.path_of(memory)

    def _load(self) -> Workspace:
        return self._options.load(self._stores, allow_empty=True)

    def _refresh(self) -> None:
        self.sheets = Sheets(self._load(), Filters())
        # Other commands end too soon for old snapshots to matter, so nothing else collects them.
        gc.collect()

    @contextmanager
    def _refusing(self, done: str) -> Iterator[None]:
        try:
            yield
        except (EditError, MemlintError) as error:
            self._refresh()
            raise RefusedError(f"Not {done}: {error}.") from None
