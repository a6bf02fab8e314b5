"""What a link points at, and where in the link that is written."""

import re

from memlint.model.document import Link
from memlint.model.syntax import Node, Span
from memlint.parse.secrets import MASK

_ATTACHMENTS = (
    "png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|webm|mov|canvas|base|csv|zip|docx|xlsx|pptx"
)
# What else stands between double brackets in prose.
_NO_PAGE = "|".join(
    [
        r"^\s.*(?:\$|==|!=|=~)|^\s+-[a-z]\s",  # a shell test
        r"^:\w+:$",  # a character class
        r"\],\s*\[|^[\d.]+,[\d\s,.]+$",  # nested lists
        r"""^".*"$|^'.*'$""",  # a data frame's columns
        r"^[\W\d]{1,3}$",  # a citation, an ellipsis
        rf"\.(?i:{_ATTACHMENTS})$",
    ]
)
# A `#` beside a space, or last, belongs to the name: `C# notes`, `Issue #42`.
_HEADING = r"(?<!\s)#(?=\S)"
_PLAIN_NAME = re.compile(r"[A-Za-z][\w /-]*\w").fullmatch
_PLAIN_PATH = re.compile(r"[\w./-]+").fullmatch


def is_markdown(path: str) -> bool:
    return path.endswith(".md") or path[-3:].lower() == ".md"


def without_line(target: str) -> str:
    """Drop the line number from a link's target, as in `feed.py:12`."""
    return re.sub(r":L?\d+(?:[-:]\d+)?$", "", target)


def wiki_target(written: str) -> str:
    """The page that `[[written]]` names, or nothing if it names none."""
    if _PLAIN_NAME(written):
        return written
    # In a table the bar before a label is escaped.
    name = re.split(_HEADING, written.removesuffix("\\"), maxsplit=1)[0]
    return "" if re.search(_NO_PAGE, name[:500]) else " ".join(name.split())


def fits_wikilink(name: str) -> bool:
    return not re.search(rf"[\[\]|`{MASK}]", name) and wiki_target(name) == name


def fragment_of(destination: str, wiki: bool) -> str:
    """Give the heading or block that a link points at within its page."""
    if wiki:
        # `[[page#part#section]]` leads to the last.
        return (
            re.split(_HEADING, destination.removesuffix("\\"))[1:][-1].strip()
            if re.search(_HEADING, destination)
            else ""
        )
    from urllib.parse import unquote

    return unquote(destination.partition("#")[2])


def frontmatter_links(text: str, fields: dict[str, Node]) -> list[Link]:
    """Find the wikilinks in fields' values, as Obsidian's properties have them."""
    links = {}
    for key, node in fields.items():
        # These name a memory in a way of their own.
        if key not in ("schema", "depends-on", "supersedes"):
            for found in re.compile(r"`[^`\n]*`|\[\[([^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\]").finditer(
                text, *node.span
            ):
                if found[1] and (target := wiki_target(found[1])):
                    links[found.start()] = Link(
                        target, *found.span(), True, fragment=fragment_of(found[1], True)
                    )
    return [links[start] for start in sorted(links)]


def local_path(destination: str) -> str:
    """The decoded path of a Markdown link, or nothing if it leads to a host or within the page."""
    if _PLAIN_PATH(destination):
        return "" if destination.startswith(("//", "www.")) else destination
    # A URL, or a template's placeholder.
    if re.match(r"[A-Za-z][A-Za-z0-9+-]*:|//|[^{]*\{[^}]*\}", destination):
        return ""
    path = re.split("[#?]", destination, maxsplit=1)[0]
    if "%" not in path:
        return path
    from urllib.parse import unquote

    return unquote(path)


def target_span(text: str, link: Link) -> Span:
    """Where the link's target is written, without its label, heading, title or angle brackets."""
    written = text[link.start : link.end]
    if link.wiki:
        start = written.index("[[") + 2
        name = re.split(rf"\\?\||{_HEADING}", written[start:-2], maxsplit=1)[0]
        start += len(name) - len(name.lstrip())
        return link.start + start, link.start + start + len(name.strip())
    # The label or the title may hold brackets too, so each opening is tried until one gives the target.
    spans = []
    for opening in re.finditer(r"\][(:]\s*(<)?", written):
        rest = written[opening.end() :]
        typed = re.split(r"[#?>]" if opening[1] else r"[#?\s]|\)$", rest, maxsplit=1)[0]
        spans.append((link.start + opening.end(), link.start + opening.end() + len(typed)))
        if local_path(typed) == link.target:
            break
    return spans[-1]
