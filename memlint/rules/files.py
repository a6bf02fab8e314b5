"""Whether a file and its frontmatter can be read as their author meant."""

import re
from bisect import bisect_right

from memlint.dialects.file import MemoryFile
from memlint.model.finding import Fault, Pointer, SameCause
from memlint.model.fix import AddFrontmatter, Quote, Replace, SetValue, Unescape
from memlint.model.syntax import WHOLE_FILE, Node, Text
from memlint.parse.escaped_body import decoding, escaped_line_breaks
from memlint.parse.fences import PROSE_KEYS, find_fences, key_lines, without_comment
from memlint.parse.quoting import listing, quoted
from memlint.parse.secrets import MASK
from memlint.parse.source import rest_of_line
from memlint.rules.examples import memory, page
from memlint.rules.rule import Faults, file_rule

_A = "reference_deploys.md"
_CLOSING_TAG = (
    r"</(?:\w+:)?(?:content|parameter|invoke|function_calls|tool_call|tool_use|file_text|new_string)>"
)
_RESIDUE = rf"({_CLOSING_TAG}(?:\s*{_CLOSING_TAG})*)\s*\Z"
_CONFLICT_TALK = (
    r"(?i)\b(?:conflict\w*|conflits?|conflitos?|konflikt\w*|конфликт\w*)|冲突|衝突|コンフリクト|충돌"
)
_LIKELY_AN_EXAMPLE = "this code block has a merge conflict, which may be an example"
_NO_SPACE = r"[\w-]+(?::\S|：)"


@file_rule(
    "unreadable-file",
    scope="text",
    # As the bytes of Latin-1.
    bad=memory("menu", body="Caf\udce9 opens at nine."),
    good=memory("menu", body="Café opens at nine."),
)
def unreadable_file(file: MemoryFile) -> Faults:
    """A file cannot be read.

    It is not UTF-8, holds a NUL, is over 8 MiB, may not be opened, or is a symlink that dangles or leaves the
    repository (outside git, the store). The other files are still checked.
    """
    if file.unreadable:
        message, _, help = file.unreadable.partition("; ")
        yield Fault(WHOLE_FILE, message, help or None)


@file_rule(
    "missing-frontmatter",
    minor_if=lambda view, document, _fault: view.is_indexed(document) or view.is_mostly_plain,
    scope="memory",
    fix="unsafe",
    bad={_A: "# How to deploy\n\nRun `make ship`.\n"},
    good=memory("deploys", body="Run `make ship`."),
)
def missing_frontmatter(file: MemoryFile) -> Faults:
    """A memory has no frontmatter.

    An agent picks memories by their `description`, so one without is seldom recalled. The block opens the
    file: only blank lines may come before its first `---`. In `claude` it is an info if the index lists the
    file, since the agent finds it there, or if most of the store's memories have none.

    The fix takes the name and type from the file's name (`reference` where that names no type) and the
    description from the first line.
    """
    if file.frontmatter or file.dialect.may_be_bare(file.document.file_name):
        return
    late = re.search(r"(?m)^---[ \t]*\r?\n(?:name|description|type):", file.text[:2000])
    if late and not file.markdown.in_code(late.start()):
        message = "the frontmatter does not open the file, so it is read as text"
        yield Fault(WHOLE_FILE, message, "move what stands above its first `---` to below its last")
        return
    description = _first_line(file.prose)
    fields = file.dialect.starter(file, description) if description and not file.secrets else {}
    required = listing([f"`{key}`" for key in file.schema.keys if key in file.schema.required])
    help = f"start the file with {required} between two `---` lines{file.dialect.how_to_exempt}"
    message = "the file has no frontmatter" if file.text.strip() else "the file is empty"
    edits = (AddFrontmatter(fields),) if fields else ()
    yield Fault(WHOLE_FILE, message, help, edits=edits)


def _first_line(prose: str) -> str:
    """Give the first line with words as a description: without markup, and cut at the end of a word."""
    visible = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", prose[:10_000])
    line = next((line for line in visible.splitlines() if any(map(str.isalnum, line))), "")
    line = re.sub(r"!?\[\[(?:[^\]|]*\|)?([^\]]*)\]\]|!?\[([^\]]*)\]\([^)]*\)", r"\1\2", line[:1000])
    line = " ".join(re.sub(r"^[\s#>*-]+|\*\*", "", line).split())
    line = line if len(line) <= 200 else line[:201].rsplit(" ", 1)[0][:200]
    return line if line.isprintable() else ""


@file_rule(
    "invalid-frontmatter",
    scope="memory",
    fix="safe",
    bad=page(_A, "name: deploys", "description: Rule: never on Fridays", "type: reference"),
    good=page(_A, "name: deploys", 'description: "Rule: never on Fridays"', "type: reference"),
)
def invalid_frontmatter(file: MemoryFile) -> Faults:
    """The frontmatter is not YAML, is never closed, is not a mapping, or is past a limit.

    Most often a value holds a colon and a space, or opens with a quote or a backtick. Where quotes would fix
    the block, the fix adds them, and the other rules check it as if they were there. A broken list is never
    quoted.
    """
    frontmatter = file.frontmatter
    if frontmatter is None or (error := frontmatter.error) is None:
        return
    if frontmatter.repairs:
        first = frontmatter.repairs[0]
        typed = file.text[first.start : first.end]
        cause = _why_quoted(typed)
        others = len(frontmatter.repairs) - 1
        help = "put it in quotes" + (f", and likewise {others} more below" if others else "")
        message = f"the frontmatter is not valid YAML: this value {cause}"
        yield Fault(first.span, message, help, edits=(Quote(frontmatter.repairs),))
        return
    # An error that shows only at the end of the block is put on the last character typed.
    offset = min(error.offset, len(file.text[: frontmatter.end].rstrip()) - 1)
    conflicted = re.search(r"(?m)^<{7}", file.text[: frontmatter.end])
    message = f"the frontmatter cannot be read: {error.message}"
    fault = Fault(
        rest_of_line(file.text, offset),
        message,
        yields_to=(SameCause("merge-conflict"),) if conflicted else (),
    )
    if re.match(_NO_SPACE, file.text[slice(*fault.span)]):
        fault.help = "write `key: value`, with a plain colon and a space"
    yield fault


def _why_quoted(typed: str) -> str:
    if not typed.replace("\t", " ").isprintable():
        return "is not printable"
    if typed[0] == "`":
        return "opens with a backtick"
    return f"opens with {quoted(typed[0])}" if typed[0] in "\"'[]{},@%*&!|>?-" else "holds a colon"


@file_rule(
    "stacked-frontmatter",
    scope="memory",
    bad=memory("deploys", body="---\nname: shipping\ntype: reference\n---\nRun `make ship`."),
    good=memory("deploys", body="Run `make ship`."),
)
def stacked_frontmatter(file: MemoryFile) -> Faults:
    """A second frontmatter block follows the first.

    A tool that could not read a block has put its own on top. Only the first counts, so the fields in the
    second are lost.
    """
    if not file.body_start or not file.body[:200].lstrip().startswith("---"):
        return
    second = find_fences(file.text, file.body_start)
    known = {*file.schema.keys, *file.fields, "title", "type", "tags", "permalink"}
    if second and second.closed and key_lines(file.text, second).keys() & known:
        message = "a second frontmatter block follows the first, and is read as text"
        yield Fault((second.opening, second.opening + 3), message, "merge the two blocks")


@file_rule(
    "duplicate-key",
    bad=memory("deploys", "version: 1", "version: 2"),
    good=memory("deploys", "version: 2"),
)
def duplicate_key(file: MemoryFile) -> Faults:
    """A key is set twice.

    Readers differ on which value counts, and most say nothing. A key that is both at the top and under
    `metadata`, with different values, is set twice too.
    """
    assert file.frontmatter
    pairs = [(repeat.key, repeat.span, repeat.first) for repeat in file.frontmatter.repeated]
    top = file.frontmatter.fields
    if "metadata" in top and file.dialect.nests and isinstance(nested := top["metadata"].value, dict):
        for key, node in nested.items():
            if key in top and node.value and top[key].value and _differ(file, key, node, top[key]):
                pairs.append(
                    (key, max(node.key_span, top[key].key_span), min(node.key_span, top[key].key_span))
                )
    for key, span, first in pairs:
        related = Pointer(None, first, "first set here")
        yield Fault(span, f"{quoted(key)} is set twice", "keep one of the two", key, related=related)


def _differ(file: MemoryFile, key: str, one: Node, other: Node) -> bool:
    return bool(file.schema.read(key, one) != file.schema.read(key, other))


@file_rule(
    "truncated-value",
    fix="unsafe",
    bad=page(_A, "name: deploys", "description: Rollback for incident #88", "type: reference"),
    good=page(_A, "name: deploys", 'description: "Rollback for incident #88"', "type: reference"),
)
def truncated_value(file: MemoryFile) -> Faults:
    """A `#` cuts an unquoted `name`, `title` or `description` short.

    After a space, YAML takes `#` for the start of a comment. One with a space after it is taken to be meant
    as a comment, and is not reported.
    """
    assert file.frontmatter
    if file.text.find("#", 0, file.frontmatter.fences.end) < 0:
        return
    for key in PROSE_KEYS:
        node = file.fields.get(key)
        if node is None or node.style or isinstance(node.value, dict | list):
            continue
        lost = without_comment(file.text[slice(*rest_of_line(file.text, node.end))])
        if re.match(r"[ \t]+#(?!memlint:)", lost):
            end = node.end + len(lost)
            cut = end - len(lost.lstrip())
            whole = SetValue((node.start if node.value else cut, end), f"{node.value or ''}{lost}".strip())
            message = f"YAML reads {quoted(lost.strip())} as a comment, so `{key}` stops before it"
            yield Fault(
                (cut, end), message, "put the value in quotes", key, () if MASK in whole.text else (whole,)
            )


@file_rule(
    "merge-conflict",
    minor_if=lambda _view, _document, fault: fault.message == _LIKELY_AN_EXAMPLE,
    scope="markdown",
    bad=memory("deploys", body="<<<<<<< HEAD\nShip on Mondays.\n=======\nShip daily.\n>>>>>>> faster"),
    good=memory("deploys", body="Ship daily."),
)
def merge_conflict(file: MemoryFile) -> Faults:
    """A merge's conflict markers are still in the file.

    The agent reads both sides as true. In a code block only a whole conflict counts, with all three
    markers; a memory that teaches them can suppress this rule. Except in `governed`, it is an info if the
    paragraph that leads into the block speaks of conflicts.
    """
    text = file.text
    if ">" not in text and "<" not in text:
        return
    if "<" * 7 not in text and ">" * 7 not in text:
        return
    markers = list(re.finditer(r"(?m)^(?:<{7}(?![^\s])|={7}\r?$|>{7} \S)", text))
    kinds = "".join(marker[0][0] for marker in markers)
    for conflict in re.finditer("<=*>?|>", kinds):
        start = markers[conflict.start()].start()
        if re.fullmatch("<=+>", conflict[0]) or not file.markdown.in_code(start):
            message, help = "a merge conflict is unresolved", "keep one side, and delete the markers"
            if file.markdown.in_code(start):
                help += "; for an example, put `<!-- memlint: ignore merge-conflict -->` above the block"
                if re.search(_CONFLICT_TALK, _lead_in(file, start)):
                    message = _LIKELY_AN_EXAMPLE
            yield Fault(rest_of_line(text, start), message, help)


def _lead_in(file: MemoryFile, at: int) -> str:
    """Give the paragraph or heading just above the code block that holds an offset."""
    blocks = file.markdown.code_blocks
    above = bisect_right(blocks, at, key=lambda block: block[0])
    opening = blocks[above - 1][0] if above else 0
    before = file.text[max(opening - 500, file.body_start) : opening]
    return re.split(r"\n\s*\n|```|~~~", before.rstrip())[-1]


@file_rule(
    "escaped-newlines",
    scope="memory",
    fix="unsafe",
    bad=memory("deploys", body="\\n".join(["Steps:", *(f"{step}. Wait." for step in range(1, 11))])),
    good=memory("deploys", body="Steps:\n1. Wait."),
)
def escaped_newlines(file: MemoryFile) -> Faults:
    r"""The body is one line, with ten or more literal `\n` where its line breaks should be.

    It was written through a JSON string and never unescaped, so its lists, headings and links are lost. The
    fix is offered only where the whole text can be decoded with certainty.
    """
    offsets = escaped_line_breaks(file.text, file.body_start)
    if offsets and not all(map(file.markdown.in_code, offsets)):
        message = f"the body is one line with {len(offsets):,} literal `\\n`"
        decoded = decoding(file.text, file.body_start, offsets)
        edits = (Unescape([Text(char, *span) for span, char in decoded]),) if decoded else ()
        yield Fault((offsets[0], offsets[0] + 2), message, "turn each into a line break", edits=edits)


@file_rule(
    "tool-residue",
    scope="markdown",
    fix="safe",
    bad=memory("deploys", body="Run `make ship`." + "".join(f"\n</{tag}>" for tag in ("content", "invoke"))),
    good=memory("deploys", body="Run `make ship`."),
)
def tool_residue(file: MemoryFile) -> Faults:
    """A file ends in the closing tags of the tool call that wrote it.

    The agent ran on past the end of its text. When it reads the tags back, it may take them for its own.
    """
    tail = max(len(file.text) - 300, file.body_start)
    if file.text.find("</", tail) < 0 or not (found := re.compile(_RESIDUE).search(file.text, tail)):
        return
    opened = (re.search(rf"<{tag}[\s>]", file.text) for tag in re.findall(r"</([\w:]+)>", found[1]))
    if not file.markdown.in_code(found.start(1)) and not all(opened):
        message = "the file ends in the closing tags of the tool call that wrote it"
        start = len(file.text[: found.start(1)].rstrip())
        edits = (Replace((max(start, file.body_start), found.end(1)), ""),)
        yield Fault(found.span(1), message, "delete them", edits=edits)
