"""How to write a link so that it leads to a given file, in the style in which it was written."""

import os
import posixpath
import re
from collections.abc import Iterator

from memlint.analysis.links import Resolution
from memlint.analysis.view import StoreView
from memlint.model.document import Document, Link
from memlint.model.syntax import Text
from memlint.parse.edits import Edit
from memlint.parse.links import fits_wikilink, is_markdown, target_span
from memlint.parse.names import nfc
from memlint.parse.quoting import link_destination
from memlint.parse.secrets import MASK
from memlint.system.paths import join, parent, relative

URL_SCHEME = "memory://"
# The kinds of the links that are only a target, with no brackets around it.
IMPORT, URL = "@", URL_SCHEME
_PATH_LABEL = re.compile(r"\[(`?)([^\[\]`]+)\1\]\(").match


def link_edits(text: str, link: Link, target: str) -> Iterator[Edit]:
    """Point the link at `target`. A label that only repeats the file's name or path follows it."""
    if link.kind in (IMPORT, URL):
        yield Edit(*link.span, target.replace(" ", "\\ "))
        return
    yield Edit(*target_span(text, link), target if link.wiki else link_destination(target))
    label = None if link.wiki else _PATH_LABEL(text, link.start)
    if label and (new := _new_label(label[2], link.target, target)) and not re.search(r"[\[\]<`\\]", new):
        yield Edit(*label.span(2), new)


def _new_label(label: str, old: str, new: str) -> str | None:
    if label == old and "/" in label:
        return new
    (old_folder, old_name), (folder, name) = posixpath.split(old), posixpath.split(new)
    label_folder, label_name = posixpath.split(label)
    if label_name != old_name:
        # A bare stem such as `deploys` is as likely a title.
        return name[:-3] if label == old_name[:-3] and "_" in label else None
    if not label_folder or folder == old_folder:
        return posixpath.join(label_folder, name)
    # The label is the path from some folder above. It can follow while the file stays below that.
    above = old.removesuffix(label)
    below = new.removeprefix(above)
    return below if above != old and below != new and not below.startswith("../") else None


def schema_link(note: Document) -> Link | None:
    """Read a note's `schema`, which may name a schema note as a wikilink would."""
    node = (note.fields or {}).get("schema")
    if node is None or not isinstance(node.value, str):
        return None
    return Link(node.value.strip().removeprefix("[[").removesuffix("]]"), node.start, node.end, True)


def schema_value(note: Document, target: str | None) -> tuple[Text, str | None]:
    """Give a note's `schema` as it is written, and as it would be with another target."""
    link, written = schema_link(note), str((note.fields or {})["schema"].value).strip()
    assert link
    return Text(written, *link.span), target and written.replace(link.target, target)


def path_to(path: str, folder: str, link: Link) -> str:
    """`path` from `folder`, with the `./` and the closing `/` that the link had."""
    spelled = relative(path, folder)
    if link.target.startswith("./") and not spelled.startswith("."):
        spelled = f"./{spelled}"
    return f"{spelled}/" if link.target.endswith("/") else spelled


def rebased(link: Link, root: str, old_folder: str, new_folder: str) -> str | None:
    """Write a link's target as seen from another folder.

    For a link that memlint does not follow, in a file that changes folders. None if it needs no change.
    """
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
    folder = parent(posixpath.normpath(view.store.path_of(source)))
    if link.wiki:
        dotted = "./" + relative(now.path, folder)
        by_path = dotted.removeprefix("./") if dotted.startswith("./../") else dotted
        by_path = by_path if is_markdown(link.target) else by_path[:-3]
        by_name = [] if link.target.startswith(("./", "../")) else _names(link, was, now)
        candidates = [name for name in [*by_name, by_path] if fits_wikilink(name)]
        if link.kind == URL:
            candidates = [name for name in candidates if name.startswith(URL_SCHEME) and " " not in name]
    else:
        near = posixpath.normpath(join(old_folder, link.target))
        candidates = [path_to(now.path, folder, link)]
        if nfc(posixpath.normpath(link.target)) == nfc(was.path or ""):
            candidates.insert(0, now.path)
        elif nfc(near) != nfc(was.path or ""):
            candidates.insert(
                0, ("/" if link.target.startswith("/") else "") + relative(now.path, view.store.root)
            )
    # A spelling that the format's own tool follows is better than one that only matches loosely.
    spellings = ((one, find) for find in (view.follow, view.resolve) for one in candidates)
    return next(
        (one for one, find in spellings if find(source, Link(one, 0, 0, link.wiki)).path == now.path), None
    )


def _names(link: Link, was: Resolution, now: Resolution) -> list[str]:
    """What a wikilink may call the file, the kind of name that it used first."""
    if not (was.document and now.document):
        return []
    written = link.target.removeprefix(URL_SCHEME)
    suffix = ".md" if is_markdown(written) else ""
    old, new = _spellings(was.document, suffix), _spellings(now.document, suffix)
    kinds = sorted(new, key=lambda kind: old.get(kind, "").casefold() != written.casefold())
    scheme = link.target.removesuffix(written)
    return [scheme + new[kind] for kind in kinds]


def _spellings(document: Document, suffix: str) -> dict[str, str]:
    names = {"title": document.title, "name": document.name}
    by_file = {"stem": document.stem + suffix, "path": document.path[:-3] + suffix}
    return by_file if suffix else {kind: name.text for kind, name in names.items() if name} | by_file
