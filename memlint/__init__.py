"""A schema compiler and governance linter for AI agents' Markdown memory.

import memlint

for finding in memlint.check("memory").findings:
    print(finding.path, finding.line, finding.message)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from memlint.model.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from memlint.api import check, lint, load
    from memlint.model.document import Document
    from memlint.model.errors import MemlintError
    from memlint.model.finding import Finding, Result
    from memlint.model.store import Store
    from memlint.workspace.workspace import Workspace
else:
    # Each name is imported on first use, so that `memlint --version` and the agent hook start at once.
    _HOMES = {
        "Document": "model.document",
        "MemlintError": "model.errors",
        "Finding": "model.finding",
        "Result": "model.finding",
        "Store": "model.store",
        "Workspace": "workspace.workspace",
        **dict.fromkeys(("check", "lint", "load"), "api"),
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'memlint' has no attribute {name!r}")
        return getattr(import_module(f"memlint.{_HOMES[name]}"), name)


__all__ = [
    "Document",
    "Finding",
    "MemlintError",
    "Result",
    "Store",
    "Workspace",
    "__version__",
    "check",
    "lint",
    "load",
]
