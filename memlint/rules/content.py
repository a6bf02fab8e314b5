"""Whether a memory is of a size and shape that an agent can use."""

from memlint.dialects.file import MemoryFile
from memlint.dialects.outline import PLACEHOLDERS, WHY
from memlint.model.finding import Fault, SameCause
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.quoting import counted, listing
from memlint.parse.sections import STATEMENT, missing_sections
from memlint.rules.examples import memory, page
from memlint.rules.rule import Faults, file_rule

_A = "reference_deploys.md"
_RULE = "Run the tests before pushing."


@file_rule(
    "long-description",
    bad=page(
        _A, "name: deploys", "description: |", "  How to ship.", "  How to roll back.", "type: reference"
    ),
    good=page(_A, "name: deploys", "description: How to ship and roll back", "type: reference"),
)
def long_description(file: MemoryFile) -> Faults:
    """A description is over 200 characters, or has several lines.

    The agent reads every description to choose what to load, so each one's length is paid for every time.
    """
    description, most = file.document.description, file.schema.limits.get("description", {}).get("maxLength")
    if most and len(description) > most:
        message = f"the description has {len(description):,} characters, over the limit of {most}"
    elif "\n" in description:
        message = f"the description has {len(description.splitlines())} lines, and should have one"
    else:
        return
    yield Fault(file.fields["description"].span, message, "move the detail into the body")


@file_rule(
    "keyword-count",
    bad=memory("deploys", "keywords: [deploy]"),
    good=memory("deploys", "keywords: [deploy, release, rollback]"),
)
def keyword_count(file: MemoryFile) -> Faults:
    """A memory does not have 3 to 10 keywords, or a card 2 to 5 tags.

    With too few a search misses it; with too many every search finds it. A memory without `keywords` is fine.
    """
    key = file.dialect.keywords
    if terms := file.valid(key):
        least, most = (
            file.schema.limits[key].get("minItems", 0),
            file.schema.limits[key].get("maxItems", len(terms)),
        )
        if not least <= len(terms) <= most:
            message = (
                f"`{key}` has {counted(len(terms), 'entry', 'entries')}, and should have {least} to {most}"
            )
            help = "add terms that a search would use" if len(terms) < least else "keep the most telling ones"
            yield Fault(file.fields[key].key_span, message, help)


@file_rule(
    "missing-section",
    bad=memory("testing", kind="feedback", body=_RULE),
    good=memory(
        "testing",
        kind="feedback",
        body=f"{_RULE}\n\n**Why:** CI is slow.\n\n**How to apply:** Run `make test`.",
    ),
)
def missing_section(file: MemoryFile) -> Faults:
    """A feedback or project memory lacks its statement, its Why or its How to apply.

    With the reason, an agent can tell when the rule or fact no longer holds. A label may be bold, plain or a
    heading, in any letter case, in a list item too. The statement is whatever comes before the first label.
    """
    kind = file.document.type
    if kind in file.dialect.reasoned_types and (missing := missing_sections(file.prose)):
        parts = ["an opening statement" if part == STATEMENT else f"`**{part}:**`" for part in missing]
        message = f"this {kind} memory lacks {listing(parts)}"
        help = "state the fact first, then add a line for each label"
        yield Fault(WHOLE_FILE, message, help, yields_to=(SameCause("escaped-newlines"),))


@file_rule(
    "leftover-placeholder",
    bad=memory("testing", kind="feedback", body=f"{_RULE}\n\n**Why:** {WHY}\n\n**How to apply:** Always."),
    good=memory(
        "testing", kind="feedback", body=f"{_RULE}\n\n**Why:** CI is slow.\n\n**How to apply:** Always."
    ),
)
def leftover_placeholder(file: MemoryFile) -> Faults:
    """A memory still has a placeholder from the outline that `memlint new` wrote.

    The label is there, so `missing-section` is content, but the agent learns nothing from it.
    """
    for placeholder in PLACEHOLDERS:
        if (at := file.text.find(placeholder, file.body_start)) >= 0 and not file.markdown.in_code(at):
            message = f"`{placeholder}` is the outline's placeholder"
            yield Fault((at, at + len(placeholder)), message, "put your own words in its place", placeholder)


@file_rule(
    "too-many-lines",
    bad=memory("deploys", "max-lines: 2", body="Build.\nTest.\nShip."),
    good=memory("deploys", "max-lines: 3", body="Build.\nTest.\nShip."),
)
def too_many_lines(file: MemoryFile) -> Faults:
    """A body is longer than its own `max-lines`.

    Blank lines at its two ends do not count.
    """
    most = file.valid("max-lines")
    if most and (lines := file.body.strip().count("\n") + 1) > most:
        message = f"the body has {lines:,} lines, over its `max-lines` of {most:,}"
        yield Fault(file.fields["max-lines"].span, message, "trim it, split it, or raise the budget")
