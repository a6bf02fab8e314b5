"""Whether `MEMORY.md` leads an agent to every memory, within what the agent loads of it."""

import posixpath
import re
from bisect import bisect_left
from itertools import islice

from memlint.analysis.indexing import FULL, NEARLY_FULL, can_be_listed, line_for
from memlint.analysis.view import StoreView
from memlint.dialects.file import MemoryFile
from memlint.model.document import INDEX_NAME, Document, Index, Link
from memlint.model.finding import Fault, Pointer
from memlint.model.fix import AddToIndex, DropEntry, Fix, Relink, Unfixable
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.index import utf16_length
from memlint.parse.index_layout import Block, joined, read_sections
from memlint.parse.names import nfc
from memlint.parse.quoting import counted, listing, quoted
from memlint.parse.source import rest_of_line
from memlint.rules.examples import memory
from memlint.rules.links import file_of_that_name, misspelled_file, really_missing
from memlint.rules.rule import Example, Faults, StoreFaults, file_rule, store_rule
from memlint.system.paths import relative

_NAMED = 8
# Text shows more unlisted memories than this as one block.
_MOST_APART = 10
_LONGEST_SECTION = 10
_SHORTEN = "run `memlint index --split`, which moves entries to sub-indexes, or shorten them"
_MEMORY_FIELDS = r"(?m)^---\r?\nname: .*\ndescription: "
_REASONS = (r"\*\*Why\b", r"\*\*How to apply\b")
_ENTRY = "- [Deploys](reference_deploys.md) — how to ship"


def _indexed(*lines: str) -> Example:
    return memory("deploys") | {INDEX_NAME: "\n".join(lines) + "\n"}


@store_rule(
    "index-overflow",
    proves="unreachable",
    bad=_indexed(*["- A loose fact."] * 200, _ENTRY),
    good=_indexed(_ENTRY),
)
def index_overflow(view: StoreView) -> StoreFaults:
    """The index is longer than what the agent loads.

    Claude Code loads the first 200 lines or 25,000 characters of `MEMORY.md`, whichever ends first, not
    counting frontmatter and block comments. It never learns of a memory that is listed only below that. The
    finding is on the first line that does not load. `[index]` in the configuration sets both limits.
    """
    document = view.index
    if document is None or document.index is None or (cut := document.index.cut) is None:
        return
    lost = [one.label for one in view.indexing.lost(document)]
    message = f"the index stops loading here: it has {_usage(view, document.index, 1)}"
    if lost:
        names = [quoted(name) if at < _NAMED else name for at, name in enumerate(lost)]
        message += f", so the agent never hears of {listing(names, most=_NAMED)}"
    yield document, Fault(cut, message, _SHORTEN, parts=(INDEX_NAME, *lost))


@store_rule(
    "index-near-limit",
    bad=_indexed(_ENTRY, *["- A loose fact."] * 190),
    good=_indexed(_ENTRY),
)
def index_near_limit(view: StoreView) -> StoreFaults:
    """The index is past 90% of what the agent loads.

    Agents add to it all day, so it overflows between two reviews.
    """
    document = view.index
    if (
        document
        and document.index
        and not document.index.cut
        and (usage := _usage(view, document.index, NEARLY_FULL))
    ):
        yield document, Fault(WHOLE_FILE, f"the index is nearly full: it has {usage}", _SHORTEN)


def _usage(view: StoreView, index: Index, share: float) -> str:
    """The measures that are over `share` of their limit."""
    limits = view.store.config.index
    measures = ((index.lines, limits.max_lines, "line"), (index.size, limits.max_size, "character"))
    return " and ".join(
        f"{counted(used, unit)} (limit {limit:,})" for used, limit, unit in measures if used > limit * share
    )


@store_rule(
    "index-dead-entry",
    fix="unsafe",
    bad=_indexed(_ENTRY, "- [Hosts](reference_hosts.md) — what runs where"),
    good=_indexed(_ENTRY),
)
def index_dead_entry(view: StoreView) -> StoreFaults:
    """The index links a file that does not exist.

    The agent is told of a memory that it cannot open. The fix points the entry at the one unlinked file that
    it can only mean, or else takes out a one-line entry. What that says beside the link stays, as a
    comment, which the agent does not load.
    """
    dead = [(document, link) for document, link, _ in view.unresolved if document.index and not link.wiki]
    # A dead link that has a file's name counts as a mention of it, so only links are asked here.
    orphans = {one.path for one in view.memories} if dead else set()
    for index in view.indexes if dead else ():
        orphans -= view.indexing.linked(view.indexing.targets[index.path]).keys()
    for document, link in really_missing(view, dead):
        message = f"the index links {quoted(link.target, 100)}, which does not exist"
        meant = file_of_that_name(view, document, link)
        help = f"did you mean {quoted(meant, 100)}?" if meant else misspelled_file(view, document, link)
        help = help or "delete the entry, or restore the file"
        yield (
            document,
            Fault(link.span, message, help, link.target, _fix_entry(view, document, link, orphans)),
        )


def _fix_entry(view: StoreView, document: Document, link: Link, orphans: set[str]) -> tuple[Fix, ...]:
    assert document.index
    meant = view.resolver.named(posixpath.basename(link.target))
    if meant.document and meant.store is view.store and meant.document.path in orphans:
        orphans.remove(meant.document.path)
        return (Relink(link.span, meant.document.path),)
    if _may_be_elsewhere(view, posixpath.normpath(f"{view.store.path_of(document)}/../{link.target}")):
        return ()
    line = document.index.entries.get(link.start)
    following = bisect_left(document.links, link.end, key=lambda other: other.start)
    alone = line and all(other.start >= line[1] for other in document.links[following : following + 1])
    return (DropEntry(line, link.span),) if line and alone else ()


def _may_be_elsewhere(view: StoreView, path: str) -> bool:
    """Tell whether another checkout may have the file, because git ignores it."""
    inside, index = (relative(one, view.store.root) for one in (path, f"{view.store.path}/{INDEX_NAME}"))
    # Where the whole store is ignored, there is no other copy of it.
    return view.files.ignored([inside, index]) == {inside}


@store_rule(
    "index-duplicate-entry",
    bad=_indexed(_ENTRY, "- [Shipping](reference_deploys.md) — release steps"),
    good=_indexed(_ENTRY),
)
def index_duplicate_entry(view: StoreView) -> StoreFaults:
    """Two entries of an index open with a link to the same file.

    Each line counts against what the agent loads. A link further into an entry is a cross-reference, and is
    fine.
    """
    for document in view.indexes:
        firsts: dict[str, Link] = {}
        entries = document.index.entries if document.index else {}
        for link, found in zip(document.links, view.indexing.targets[document.path], strict=True):
            if (
                found.path
                and link.start in entries
                and (first := firsts.setdefault(found.path, link)) is not link
            ):
                message = f"{quoted(link.target, 100)} already has an entry"
                related = Pointer(None, first.span, "the first entry")
                yield document, Fault(link.span, message, "merge the two", link.target, related=related)


@store_rule(
    "unindexed",
    minor_if=lambda view, document, _fault: _is_superseded(view, document),
    proves="unreachable",
    spans_writes=True,
    fix="safe",
    bad=_indexed(_ENTRY) | memory("hosts"),
    good=_indexed(_ENTRY, "- [Hosts](reference_hosts.md) — what runs where") | memory("hosts"),
)
def unindexed_memory(view: StoreView) -> StoreFaults:
    """A store has an index, and it does not lead to a memory.

    The agent starts from `MEMORY.md`, so it does not know that the memory exists. A link, the file's name, or
    its stem or name in a code span all count. They count in a sub-index, `INDEX*.md`, if `MEMORY.md` leads to
    that in turn. If it does not, the sub-index is reported, once for all that it lists.

    The fix adds an entry under the heading that fits. It stops before the index is nearly full, and never
    copies a secret. `memlint index --split` makes room for the rest. In `claude`, a memory that another
    supersedes is only an info.
    """
    if view.index is None or view.index.index is None:
        return
    # A sub-index that cannot be read may list anything.
    if any(one.index is None and one.path in view.indexing.reached for one in view.indexes):
        return
    limits = view.store.config.index
    lines = limits.max_lines * NEARLY_FULL - view.index.index.lines
    size = limits.max_size * NEARLY_FULL - view.index.index.size
    is_common = len(view.indexing.unlisted) > _MOST_APART
    for document, hidden in [*view.indexing.detached, *((one, []) for one in view.indexing.unlisted)]:
        fault = Fault(WHOLE_FILE, f"{INDEX_NAME} does not list this memory")
        if hidden:
            memories = counted(len(hidden), "memory", "memories")
            fault.message = (
                f"{INDEX_NAME} does not lead to this sub-index, so the agent misses {memories} in it"
            )
            fault.parts = tuple(memory.label for memory in hidden)
        if _is_superseded(view, document):
            fault.help = "another memory supersedes it: delete it once nothing in it is needed"
        elif not can_be_listed(document):
            fault.help = "give the file a name that can be typed and holds no secret, then link it"
        elif lines >= 1 and size >= (needed := 1 + utf16_length(line_for(document))):
            lines, size = lines - 1, size - needed
            fault.help = f"add a line to {INDEX_NAME} that links it"
            fault.cause = "room" if is_common and not hidden else ""
            fault.edits = (AddToIndex(document.path),)
        else:
            fault.help = "the index has no room for it: run `memlint index --split`"
            fault.cause, fault.edits = "" if hidden else "no room", (Unfixable(FULL),)
        yield document, fault


def _is_superseded(view: StoreView, document: Document) -> bool:
    return nfc(document.label) in view.dependencies.successors


@store_rule(
    "missing-index",
    fix="safe",
    once_a_store=True,
    spans_writes=True,
    bad=memory("deploys"),
    good=_indexed(_ENTRY),
)
def missing_index(view: StoreView) -> StoreFaults:
    """A folder of Claude Code's memory has no `MEMORY.md`.

    That is the one file that the agent loads unasked, so without it the agent hears of no memory. The fix
    writes one that lists each memory, by type. What would not fit goes to sub-indexes that it links.
    """
    if view.index is None and view.memories:
        message = f"there is no {INDEX_NAME}, so the agent hears of no memory in this folder"
        edits = tuple(AddToIndex(one.path) for one in islice(filter(can_be_listed, view.memories), 1))
        yield (
            view.memories[0],
            Fault(WHOLE_FILE, message, "write one, with a line that links each memory", edits=edits),
        )


@file_rule(
    "index-content",
    scope="markdown",
    bad=_indexed(
        _ENTRY, "", "## Hosts", *(f"Host {number} is restarted on Sundays." for number in range(1, 13))
    ),
    good=_indexed(_ENTRY, "- [Hosts](reference_hosts.md) — what runs where") | memory("hosts"),
)
def index_content(file: MemoryFile) -> Faults:
    """A whole memory is written into the index.

    `MEMORY.md` is loaded in every conversation and has little room, and what stands in it has no owner and no
    age. A section is better as a file of its own if it has over ten lines and leads to no file, or over
    twenty beside its entries, or a memory's frontmatter, or its Why and How to apply.
    """
    if file.document.role != "index":
        return
    for section in read_sections(file.text, file.body_start, file.markdown):
        content = [block for block in section.blocks if _is_content(block)]
        lines = sum(bool(line.strip()) for block in content for line in block.text.split("\n"))
        prose = joined([block for block in content if not file.markdown.in_code(block.start)])
        # Beside entries, some of the text is there to explain them.
        has_entries = sum(block.kind != "comment" for block in section.blocks) > len(content)
        if lines > _LONGEST_SECTION * (2 if has_entries else 1):
            message = f"this section of the index has {lines:,} lines that lead to no memory"
        elif re.search(_MEMORY_FIELDS, prose) or all(re.search(label, prose) for label in _REASONS):
            message = "this section of the index holds a whole memory"
        else:
            continue
        span = rest_of_line(file.text, (section.head if section.level else content[0]).start)
        help = "move the text to a memory of its own, and leave a line that links it"
        yield Fault(span, message, help, section.title[:60])


def _is_content(block: Block) -> bool:
    return block.kind != "comment" and not re.search(r"(?i)\.md\b|\[\[|\]\[", block.text)
