"""A folder that Claude Code writes: the governed format, held only to what Claude Code itself needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from memlint.dialects.governed import GOVERNED, undated_outline
from memlint.dialects.levels import HARMLESS, Levels
from memlint.dialects.traits import FRONTMATTER, LIFECYCLE, SAVED_BY_CLAUDE, Signs
from memlint.model.document import Role

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

_RULES: Levels = GOVERNED.rules | {
    "name-format": "off",
    "filename-format": "off",
    "long-description": "off",
    "missing-section": "off",
    "keyword-count": "off",
    "missing-frontmatter": "warning",
    "missing-field": "warning",
    "duplicate-name": "warning",
    "broken-link": "warning",
    "missing-index": "warning",
    "missing-registry": "info",
    "unresolved-wikilink": "info",
    "index-content": "info",
}
del _RULES["version-not-bumped"]


def _fits(signs: Signs) -> bool:
    if signs.has_registry:
        return False
    if signs.under_claude or not signs.count(FRONTMATTER):
        return True
    return signs.share(LIFECYCLE) < 0.5 and signs.count(SAVED_BY_CLAUDE) > 0


def _attachment(file: MemoryFile) -> Role | None:
    kind = file.text_of("type")
    has_keys = file.fields.keys() & {"name", "description"} or (
        kind and kind.text.lower() in file.schema.types
    )
    # A skill has a name and a description too.
    is_memory = "/" not in file.path or (has_keys and file.document.file_name != "SKILL.md")
    return None if is_memory else "attachment"


CLAUDE = replace(
    GOVERNED,
    name="claude",
    rules=_RULES,
    minor=HARMLESS
    | {
        "invalid-field": "warning",
        "missing-frontmatter": "info",
        "duplicate-name": "info",
        "superseded-exists": "info",
        "unindexed": "info",
    },
    fits=_fits,
    policy=replace(GOVERNED.policy, ages_on_request=True),
    free_keys=("version",),
    other_role=_attachment,
    outline=undated_outline,
)
