"""Where Claude Code keeps a project's memory in the home folder."""

import json
import os
import re
from contextlib import suppress

from memlint.system.paths import join, parent, real
from memlint.system.reading import UnreadableError, decode, read_bytes

# A longer folder name is cut there, and ends in a hash.
_LONGEST_SLUG = 200


def claude_folder() -> str:
    return real(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def home_memory(root: str) -> str:
    """Give the folder for the memory of the project at `root`. It may not exist."""
    # A project's shared settings have no say, since they may be a stranger's.
    for settings in (join(root, ".claude/settings.local.json"), join(claude_folder(), "settings.json")):
        with suppress(UnreadableError, ValueError, KeyError, TypeError, RecursionError):
            folder = os.path.expanduser(json.loads(decode(read_bytes(settings)))["autoMemoryDirectory"])
            if os.path.isabs(folder):
                return real(folder)
    projects = join(claude_folder(), "projects")
    # Claude Code counts in UTF-16 units.
    slug = re.sub("[^A-Za-z0-9]", lambda char: "--" if ord(char[0]) > 0xFFFF else "-", _main_work_tree(root))
    if len(slug) > _LONGEST_SLUG and os.path.isdir(projects):
        slug = next(
            (name for name in sorted(os.listdir(projects)) if name.startswith(slug[:_LONGEST_SLUG])), slug
        )
    return real(f"{projects}/{slug}/memory")


def _main_work_tree(root: str) -> str:
    """All worktrees of a repository share one memory."""
    with suppress(UnreadableError):
        if linked := re.fullmatch(
            r"gitdir: (.*/\.git)/worktrees/[^/]+\s*", decode(read_bytes(join(root, ".git")))
        ):
            return parent(real(os.path.join(root, linked[1])))
    return root
