"""The levels of rules that several dialects share. A rule that is `off` runs if it is asked for."""

from memlint.model.finding import Severity
from memlint.model.settings import Level

Levels = dict[str, Level]

# For any Markdown that an agent reads.
MARKDOWN: Levels = {
    "unreadable-file": "error",
    "merge-conflict": "error",
    "secret": "error",
    "hidden-text": "error",
    "broken-link": "warning",
    "broken-anchor": "warning",
    "dead-path": "warning",
    "dead-symbol": "warning",
    "moved-line": "info",
    "tool-residue": "warning",
    "unused-suppression": "warning",
}

# For the faults of those rules that mislead no agent, in a dialect that is not meant to be strict.
HARMLESS: dict[str, Severity] = {"merge-conflict": "info", "broken-anchor": "info"}

# For memories in any format.
MEMORIES: Levels = MARKDOWN | {
    "invalid-frontmatter": "error",
    "duplicate-key": "error",
    "stacked-frontmatter": "warning",
    "truncated-value": "warning",
    "escaped-newlines": "warning",
    "ambiguous-link": "warning",
    "duplicate-content": "warning",
    # Against a team's own schema, from the configuration.
    "schema-violation": "error",
}

# For a dialect that has a `schema` of its own.
FIELDS: Levels = {
    "missing-frontmatter": "error",
    "missing-field": "error",
    "invalid-field": "error",
    "misspelled-field": "warning",
}

# For the records of `schema validate`, which are no files of a store.
RECORDS: Levels = dict.fromkeys(
    ("schema-violation", "missing-key", "duplicate-record", "relation-target", "relation-cardinality"),
    "error",
)
