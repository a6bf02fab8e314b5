"""What marks a folder as a store."""

import os
import re

from memlint.dialects import DIALECTS
from memlint.dialects.traits import CARD, FRONTMATTER, IDENTIFIED, NOTE, TYPED
from memlint.discovery.project import Project
from memlint.model.document import INDEX_NAME
from memlint.system.paths import join, relative, upward

_NAMES = frozenset(dot + name for dot in ("", ".") for name in ("memory", "memories", "basic-memory"))
MARKER_FILES = (INDEX_NAME, *(dialect.marker for dialect in DIALECTS.values() if dialect.marker))
# Where Claude Code keeps memory. An agent's first memory is there before any index is.
_CLAUDE_MEMORY = r"/\.claude/(?:agent-memory(?:-local)?/[^/]+|projects/[^/]+/memory)$"
# A skill or a command may well be called `memory`.
_CLAUDE_TOOLING = r"/\.claude/(?:skills|commands|plugins)/"
# What Claude Code keeps in `.claude` besides memory, though it has frontmatter too.
CLAUDE_FOLDERS = frozenset(
    {"agents", "commands", "hooks", "output-styles", "plans", "plugins", "rules", "skills", "worktrees"}
)
_CODE_OR_DOCS = frozenset({"src", "doc", "docs"})


def declares_store(project: Project, folder: str) -> bool:
    """Whether the folder is a store even inside another."""
    return folder in project.configured or not project.tree.listing(folder).files.isdisjoint(MARKER_FILES)


def is_named_as_store(folder: str) -> bool:
    named = os.path.basename(folder).lower() in _NAMES
    if "/.claude/" not in folder:
        return named
    return bool(re.search(_CLAUDE_MEMORY, folder)) or (named and not re.search(_CLAUDE_TOOLING, folder))


def proof_of_store(project: Project, folder: str) -> int | None:
    """Give the traits that prove a folder so named to be a store: one file with one of them. None is any."""
    if re.search(_CLAUDE_MEMORY, folder):
        return None
    if "SKILL.md" in project.tree.listing(folder).files:
        return TYPED
    is_about_memory = _CODE_OR_DOCS.intersection(relative(folder, project.root).split("/"))
    return TYPED | IDENTIFIED | CARD | NOTE if is_about_memory else FRONTMATTER


def nearest_marked(folder: str) -> str | None:
    """Find the nearest folder at or above this one that looks like a store, even above any root."""
    for above in upward(folder):
        if is_named_as_store(above) or any(os.path.isfile(join(above, name)) for name in MARKER_FILES):
            return above
    return None
