"""XMD schemas: YAML files that declare objects and relations."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect, Scattered
from memlint.dialects.levels import Levels
from memlint.parse.fences import Fences
from memlint.system.reading import UnreadableError, as_utf8

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

_KEY = rb"""(?m)^(?:\xef\xbb\xbf)?["']?(xmd_version|objects|relations)["']?[ \t]*:"""
_RULES: Levels = {
    "unreadable-file": "error",
    "duplicate-key": "error",
    "secret": "error",
    "xmd-structure": "error",
    "xmd-name": "error",
    "xmd-value": "error",
    "xmd-reference": "error",
    "xmd-optional-key": "warning",
    "xmd-name-collision": "warning",
    "xmd-unknown-key": "warning",
    "xmd-style": "info",
    "xmd-weak-description": "info",
}


def _is_xmd(name: str, read: Callable[[], bytes]) -> bool:
    try:
        data = read()
    except UnreadableError:
        return name.lower().endswith((".xmd.yml", ".xmd.yaml"))
    if 0 in data:
        data = as_utf8(data)
    if b"xmd_version" not in data and b"relations" not in data:
        return False
    keys = set(re.findall(_KEY, data))
    # Records for `schema validate` have the same two keys.
    holds_records = re.search(rb"\b_ref\b", data) and b"fields" not in data
    return b"xmd_version" in keys or (keys >= {b"objects", b"relations"} and not holds_records)


def _describe(file: MemoryFile) -> None:
    """Treat the whole file as its frontmatter."""
    from memlint.parse.frontmatter import Frontmatter
    from memlint.schema.source import FaultySchemaError, parse_schema_text

    with suppress(FaultySchemaError):
        tree, end = parse_schema_text(file.text), len(file.text)
        file.frontmatter = Frontmatter(Fences(0, 0, end, end, True), tree.root, tree.repeated)


XMD = Dialect(
    name="xmd",
    rules=_RULES,
    scattered=Scattered(
        "schema",
        lambda _folder, names: [name for name in names if name.endswith((".yml", ".yaml", ".YML", ".YAML"))],
        _is_xmd,
        listed_by_file=True,
        role="schema",
    ),
    is_markdown=False,
    describe=_describe,
)
