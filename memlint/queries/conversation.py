"""What is known of an agent's conversation: where and when it began, and what was already wrong then."""

import os
import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from glob import escape, glob

import msgspec
from msgspec import Struct

from memlint.config.files import find_config
from memlint.discovery.home import main_work_tree, slug_of
from memlint.findings.identity import Identity
from memlint.findings.ratchet import Known
from memlint.system.cache_folder import cache_folder, read_cached, write_cached
from memlint.system.git import git_root
from memlint.system.paths import parent, upward, working_folder
from memlint.system.reading import digest

_PREFIX = "conversation-"
_KEPT_SECONDS = 30 * 86_400


class _Entry(Struct):
    timestamp: datetime


class Conversation(Struct, frozen=True):
    """Either field is empty where the event lacks it."""

    id: str = ""
    transcript: str = ""

    def folders(self) -> list[str]:
        """List the folders to find memory from, nearest first, wherever the agent has moved to."""
        here, name = working_folder(), os.path.basename(parent(self.transcript))
        began = next((folder for folder in upward(here) if slug_of(folder) == name), here)
        project, root = git_root(began) or began, git_root(here)
        if root is None:
            return [project]
        config = find_config(here, root).path
        folders = [parent(config) if config else root, root]
        # The agent may be in a submodule or a nested clone. A worktree stands in for its checkout.
        if main_work_tree(project) != main_work_tree(root):
            folders.append(project)
        return list(dict.fromkeys(folders))

    def start_time(self) -> float | None:
        """Give the time of the transcript's first entry that has one."""
        with suppress(OSError, ValueError), open(self.transcript, "rb") as file:
            for line in file:
                with suppress(ValueError, msgspec.DecodeError, RecursionError):
                    return msgspec.json.decode(line, type=_Entry).timestamp.timestamp()
        return None

    def old_findings(self, folder: str) -> Known | None:
        """Give the findings that `remember` was given for a folder, if it was called."""
        found = read_cached(self._cache_name(folder), list[tuple[Identity, int]]) if self.id else None
        return None if found is None else Counter(dict(found))

    def remember(self, folder: str, findings: Known) -> None:
        if not self.id:
            return
        write_cached(self._cache_name(folder), list(findings.items()))
        for path in glob(os.path.join(escape(cache_folder()), f"{_PREFIX}*")):
            with suppress(OSError):
                if os.stat(path).st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(path)

    def _cache_name(self, folder: str) -> str:
        return _PREFIX + digest(ascii((self.id, folder)).encode()).hex()
