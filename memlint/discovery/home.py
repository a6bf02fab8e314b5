"""Where Claude Code keeps a project's memory in the home folder."""

import os
import re
import sys
from contextlib import suppress

import msgspec

from memlint.parse.names import nfc
from memlint.system.git import Git, GitError, git_root
from memlint.system.paths import join, parent, real
from memlint.system.reading import UnreadableError, decode, read_bytes

_MANAGED_FOLDER = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}.get(sys.platform, "/etc/claude-code")
_LOCAL_SETTINGS = ".claude/settings.local.json"
_LONGEST_SLUG = 200


def claude_folder() -> str:
    return real(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def home_memory(root: str) -> str:
    """Give the folder for the memory of the project at `root`. It may not exist."""
    main = main_work_tree(root)
    # Each file of settings, the one that wins first, with the project that it belongs to.
    for project, settings in (
        (None, join(_MANAGED_FOLDER, "managed-settings.json")),
        (root, join(root, _LOCAL_SETTINGS)),
        (main, join(main, _LOCAL_SETTINGS)),
        (root, join(root, ".claude/settings.json")),
        (None, join(claude_folder(), "settings.json")),
    ):
        folder = _memory_setting(settings)
        if folder is not None and (project is None or _is_trusted(project, settings)):
            if _is_usable(folder):
                return real(os.path.expanduser(folder))
            break
    return real(join(conversations_folder(main), "memory"))


def conversations_folder(folder: str) -> str:
    """Give the folder for the transcripts of conversations that start in `folder`."""
    named = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return f"{claude_folder()}/projects/{named or slug_of(folder)}"


def slug_of(folder: str) -> str:
    """Turn a path into a folder's name as Claude Code does, in UTF-16 units. A long one ends in a hash."""
    data = (nfc(folder) if sys.platform == "darwin" else folder).encode("utf-16-be", errors="replace")
    units = [int.from_bytes(data[at : at + 2]) for at in range(0, len(data), 2)]
    slug = re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= _LONGEST_SLUG:
        return slug
    number = 0
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:_LONGEST_SLUG]}-{digits or 0}"


def main_work_tree(root: str) -> str:
    """Give the checkout, or bare repository, that `root` is a worktree of. They share one memory."""
    with suppress(UnreadableError):
        text = decode(read_bytes(join(root, ".git")))
        if linked := re.fullmatch(r"gitdir: (.*)/worktrees/[^/]+", text.strip()):
            shared = real(os.path.join(root, linked[1]))
            return parent(shared) if shared.endswith("/.git") else shared
    return root


def _memory_setting(settings: str) -> str | None:
    with suppress(UnreadableError, msgspec.DecodeError, RecursionError):
        folder = msgspec.json.decode(decode(read_bytes(settings)), type=dict).get("autoMemoryDirectory")
        return folder if isinstance(folder, str) else None
    return None


def _is_usable(folder: str) -> bool:
    """Tell whether a configured folder can hold memory.

    Claude Code takes neither a relative path, nor the root or the home folder itself.
    """
    is_whole = os.path.isabs(folder) or folder.startswith("~/")
    return is_whole and "\0" not in folder and os.path.normpath(folder).strip("/") not in ("", "~", ".")


def _is_trusted(project: str, settings: str) -> bool:
    """Tell whether a project's settings may be followed. A stranger's must not lead to the user's files."""
    # Claude Code makes this folder only once the user has trusted the project.
    if any(os.path.isdir(conversations_folder(one)) for one in (project, main_work_tree(project))):
        return True
    if settings.endswith(_LOCAL_SETTINGS) and git_root(project):
        with suppress(GitError):
            return not Git(project).run("ls-files", "--", _LOCAL_SETTINGS) and real(settings) == settings
    return False
