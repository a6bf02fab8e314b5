"""How to write a link so that it leads to a given file, in the style in which it was written."""

import os
import posixpath
import re
from collections.abc import Iterator

from memlint.analysis.links import Resolution
from memlint.analysis.view import StoreView
from memlint.model.document import Document, Link
from memlint.parse.edits import Edit
from memlint.parse.links import is_markdown, target_span, wiki_target
from memlint.parse.names import nfc
from memlint.parse.quoting import link_destination
from memlint.parse.secrets import MASK
from memlint.system.paths import join, parent, relative

_URL = "memory://"


def link_edits(text: str, link: Link, target: str) -> Iterator[Edit]:
    """Point the link at `target`. A label that only repeats the old target follows it."""
    start, end = target_span(text, link)
    yield Edit(start, end, target if link.wiki else link_destination(target))
    if (
        not link.wiki
        and text.startswith(f"[{link.target}](", link.start)
        and not re.search(r"[\[\]<`\\]", target)
    ):
        yield Edit(link.start + 1, link.start + 1 + len(link.target), target)


def path_to(path: str, folder: str, link: Link) -> str:
    """`path` from `folder`, with the `./` and the closing `/` that the link had."""
    spelled = relative(path, folder)
    if link.target.startswith("./") and not spelled.startswith("."):
        spelled = f"./{spelled}"
    return f"{spelled}/" if link.target.endswith("/") else spelled


def rebased(link: Link, root: str, old_folder: str, new_folder: str) -> str | None:
    """For a link that memlint does not follow, in a file that changes folders. None if it needs no change."""
    path = posixpath.normpath(join(old_folder, link.target))
    from_root = not os.path.lexists(path) and os.path.lexists(join(root, link.target))
    if link.wiki or from_root or link.target.startswith(("/", "~", "$")) or MASK in link.target:
        return None
    return path_to(path, new_folder, link)


def new_target(
    view: StoreView, source: Document, link: Link, old_folder: str, was: Resolution, now: Resolution
) -> str | None:
    """A target for the link that leads from `source` to `now`, as it led from `old_folder` to `was`."""
    assert now.path
    folder = parent(view.store.path_of(source))
    if link.wiki:
        dotted = "./" + relative(now.path, folder)
        by_path = dotted.removeprefix("./") if dotted.startswith("./../") else dotted
        by_path = by_path if is_markdown(link.target) else by_path[:-3]
        by_name = [] if link.target.startswith(("./", "../")) else _names(link, was, now)
        candidates = [name for name in [*by_name, by_path] if _fits_wikilink(name)]
    else:
        near = posixpath.normpath(join(old_folder, link.target))
        from_root = "/" * link.target.startswith("/") + relative(now.path, view.store.root)
        was_from_root = nfc(near) != nfc(was.path or "")
        candidates = [from_root] * was_from_root + [path_to(now.path, folder, link)]
    return next(
        (one for one in candidates if view.resolve(source, Link(one, 0, 0, link.wiki)).path == now.path), None
    )


def _names(link: Link, was: Resolution, now: Resolution) -> list[str]:
    """What a wikilink may call the file, the kind of name that it used first."""
    if not (was.document and now.document):
        return []
    written = link.target.removeprefix(_URL)
    suffix = ".md" if is_markdown(written) else ""
    old, new = _spellings(was.document, suffix), _spellings(now.document, suffix)
    kinds = sorted(new, key=lambda kind: old.get(kind, "").casefold() != written.casefold())
    return [_URL * link.target.startswith(_URL) + new[kind] for kind in kinds]


def _spellings(document: Document, suffix: str) -> dict[str, str]:
    names = {"title": document.title, "name": document.name}
    by_file = {"stem": document.stem + suffix, "path": document.path[:-3] + suffix}
    return by_file if suffix else {kind: name.text for kind, name in names.items() if name} | by_file


def _fits_wikilink(name: str) -> bool:
    return not re.search(rf"[\[\]|`{MASK}]", name) and wiki_target(name) == name
