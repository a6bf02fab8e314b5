"""Writing the comment that silences a finding."""

import re

from memlint.findings.suppress import suppress
from memlint.model.document import Document, Suppression
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.edits import line_end
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.source import line_at, rest_of_line, with_line_feeds
from memlint.parse.suppressions import read_suppressions


def suppressing(text: str, document: Document, fault: Fault, *, whole_file: bool) -> tuple[int, str] | None:
    """Give the offset and the text to insert there. None where no comment would silence the fault."""
    if document.role in ("other", "schema") or not document.digest:
        return None
    if fault.span == WHOLE_FILE and not whole_file:
        return None
    newline = line_end(text) if "\n" in text or "\r" not in text else "\r"
    text, start = with_line_feeds(text), fault.span[0]
    for one in document.suppressions:
        if one.rules and (not one.covers if whole_file else one.covers and start in range(*one.covers)):
            return one.rules[-1].end, f", {fault.rule}"
    if whole_file:
        at, comment = len(text), f"\n<!-- memlint: ignore-file {fault.rule} -->\n"
        comment = comment if text.endswith("\n") else f"\n{comment}"
    else:
        at, comment = _for_line(text, start, f"memlint: ignore {fault.rule}")
    if at <= start and not whole_file:
        start += len(comment)
    left = suppress(
        _suppressions(text[:at] + comment + text[at:]), [Fault((start, start), "", rule=fault.rule)]
    )
    return None if left[0] else (at, comment.replace("\n", newline))


def _for_line(text: str, offset: int, words: str) -> tuple[int, str]:
    frontmatter = read_frontmatter(text)
    line = line_at(text, offset)[0]
    if frontmatter and frontmatter.start <= offset < frontmatter.end:
        # Inside a value of several lines a `#` may be text, so the comment goes above its key.
        keys = (node.key_start for node in frontmatter.fields.values() if node.key_start <= offset)
        return _above(text, max(keys, default=line), f"# {words}")
    if offset < _body_start(frontmatter):
        return len(text), ""
    for start, end in read_markdown(text, _body_start(frontmatter)).code_blocks:
        if start <= offset < end:
            return _above(text, start, f"<!-- {words} -->")
    # Nothing may follow a link's definition. Elsewhere a line of its own would split a list or a table.
    if re.compile(r" {0,3}\[[^\]\n]+\]:").match(text, line):
        return _above(text, line, f"<!-- {words} -->")
    return rest_of_line(text, line)[1], f" <!-- {words} -->"


def _above(text: str, offset: int, comment: str) -> tuple[int, str]:
    line = line_at(text, offset)[0]
    before = text[line:offset]
    return line, f"{before[: len(before) - len(before.lstrip(' >'))]}{comment}\n"


def _suppressions(text: str) -> list[Suppression]:
    frontmatter = read_frontmatter(text)
    return read_suppressions(text, frontmatter, read_markdown(text, _body_start(frontmatter)))


def _body_start(frontmatter: Frontmatter | None) -> int:
    return frontmatter.body_start if frontmatter else 0
