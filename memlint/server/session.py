"""One project's snapshot, kept in step with the editor's texts and with the disk."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress

from msgspec import Struct

from memlint.api import known_findings
from memlint.discovery.search import NoStoreError
from memlint.findings.ratchet import Known, without_known
from memlint.findings.run_rules import StoreFault, run_rules
from memlint.findings.selection import Selection
from memlint.model.errors import MemlintError
from memlint.server.watch import CONFIG_NAMES, Watch
from memlint.system.paths import absolute, parent, within
from memlint.system.reading import MAX_OTHER_SIZE, UnreadableError, digest, read_bytes
from memlint.system.tree import Overlay, Tree
from memlint.workspace.opening import open_workspace
from memlint.workspace.options import LoadOptions
from memlint.workspace.workspace import Workspace


class Problem(Struct, frozen=True):
    """What would make `check` exit with status 2. The first line is 1."""

    message: str
    path: str | None = None
    line: int = 1

    @classmethod
    def of(cls, error: Exception) -> "Problem":
        place = re.match(r"(.+?):(\d+)(?::\d+)?: (.*)", str(error), re.DOTALL)
        return cls(place[3], absolute(place[1]), int(place[2])) if place else cls(str(error))


class Session:
    def __init__(self, folder: str, file: str | None, options: Callable[[], LoadOptions]) -> None:
        """It sees what `check` sees when run in `folder`, or with `file` the whole store of that file."""
        self.folder = folder
        self.file = file
        self.workspace: Workspace | None = None
        self.problem: Problem | None = None
        # How often the stores were loaded anew.
        self.loads = 0
        self._options = options
        self._texts: dict[str, bytes] = {}
        self.known: Known = Counter()
        self._faults: dict[str, list[StoreFault]] | None = None
        self._watch = Watch(Tree(), folder)

    def follow(self, texts: Mapping[str, bytes]) -> None:
        """Take in the texts of the files that are open, by path."""
        before, self._texts = self._texts, dict(texts)
        changes = {
            path: texts[path] if path in texts else on_disk(path)
            for path in before.keys() | texts.keys()
            if before.get(path) != texts.get(path) and self._is_concerned(path)
        }
        if not self.loads:
            self._load()
        elif changes:
            self._change(changes)

    def look_at_disk(self) -> None:
        workspace, problem = self.workspace, self.problem
        digests = {
            record.store.path_of(document): document.digest
            for record in (workspace.records if workspace else ())
            for document in (*record.store.documents, *record.store.others)
        }
        also = [*(workspace.tree.overlay if workspace else ()), problem.path if problem else None]
        members = {*digests, *self._texts}
        if (
            (problem and not problem.path and not workspace)
            or (workspace and workspace.today != self._options().today)
            or self._watch.is_outdated(workspace, members, filter(None, also))
        ):
            self._load()
            return
        now = {path: on_disk(path) for path in self._watch.touched(digests) if path not in self._texts}
        if changes := {path: one for path, one in now.items() if not one or digest(one) != digests[path]}:
            self._change(changes)

    def faults(self) -> dict[str, list[StoreFault]]:
        """List what `check` would report, by path."""
        if self._faults is None:
            self._faults = {}
            try:
                found = run_rules(self.workspace) if self.workspace else []
            except (MemlintError, OSError) as error:
                found, self.problem, self.workspace = [], Problem.of(error), None
            if self.workspace and self.known:
                found = without_known(self.workspace, found, self.known)
            for one in found:
                self._faults.setdefault(one[0].store.path_of(one[1]), []).append(one)
        return self._faults

    def _is_concerned(self, path: str) -> bool:
        if self.workspace is None and self.file and not self.problem:
            return path == self.file or _is_config(path)
        records = self.workspace.records if self.workspace else ()
        places = [self.folder, *(place for one in records for place in (one.store.root, one.store.path))]
        return _is_config(path) or path == self.file or any(within(path, place) for place in places)

    def _change(self, changes: Overlay) -> None:
        before = self.workspace
        if before and not any(map(_is_config, changes)):
            with suppress(MemlintError):
                after = before.with_changes(changes)
                # Which stores there are, and in which dialect, depends on the files' traits.
                if all(_traits(before, path) == _traits(after, path) for path in changes):
                    self.workspace, self._faults = after, None
                    return
        self._load()

    def _load(self) -> None:
        earlier = self.workspace
        self.loads += 1
        self.problem = self._open(self._texts)
        # While the configuration is broken, the last one that worked applies.
        if earlier and self.workspace is None and self.problem and _is_config(self.problem.path or ""):
            texts = {one.config_file.path: one.config_file.text.encode() for one in earlier.projects}
            self._open({**self._texts, str(self.problem.path): texts.get(self.problem.path)})

    def _open(self, overlay: Overlay) -> Problem | None:
        tree = Tree((), overlay)
        self._watch = Watch(tree, parent(self.file) if self.file else self.folder)
        self.workspace, self._faults, self.known = None, None, Counter()
        try:
            workspace = open_workspace([self.file] if self.file else [], self._options(), self.folder, tree)
            if self.file and workspace.projects[0].is_excluded(self.file):
                return None
            stores = [view.store.path for view in workspace.checked_views]
            self.workspace = workspace.asking(stores) if self.file else workspace
            self.known = known_findings(workspace, Selection())[1]
        except NoStoreError:
            pass
        except (MemlintError, OSError) as error:
            return Problem.of(error)
        return None


def on_disk(path: str) -> bytes | None:
    try:
        return read_bytes(path, MAX_OTHER_SIZE)
    except UnreadableError:
        return None


def _is_config(path: str) -> bool:
    return os.path.basename(path) in CONFIG_NAMES


def _traits(workspace: Workspace, path: str) -> int | None:
    found = workspace.find(path)
    return found[1].traits if found else None
