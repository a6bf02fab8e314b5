"""Whether links lead somewhere."""

import posixpath
import re
from collections.abc import Iterator

from memlint.analysis.suggest import Suggester
from memlint.analysis.view import StoreView
from memlint.model.document import Document, Link
from memlint.model.finding import Fault
from memlint.model.fix import Relink
from memlint.parse.links import fits_wikilink, is_markdown
from memlint.parse.names import anchor_key
from memlint.parse.quoting import listing, quoted
from memlint.rules.examples import memory, page
from memlint.rules.rule import StoreFaults, store_rule
from memlint.system.paths import relative, within

_ONLY_A_NUMBER = ", only one with that number"
# A suggestion is of no use once it is cut short.
_WHOLE = 400
# What GitHub or a browser follows without an anchor: lines, the top, or a piece of text.
_NO_ANCHOR = r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|\W+|.*:~:text=.*"
_TEMPLATES = r"/(?:\.?templates?|_*fixtures_*|testdata|skills/[^/]+/assets)/"
_HOSTS = memory("hosts", body="## Staging\n\nIt is wiped on Fridays.")
_AMARA = page("people/amara.md", "title: Amara Okafor", "permalink: main/people/amara")


def is_template(_view: StoreView, document: Document, _fault: Fault) -> bool:
    """Tell whether a file is there to be copied, so that its paths are those of another project."""
    return re.search(_TEMPLATES, f"/{document.path}") is not None


@store_rule(
    "broken-link",
    minor_if=is_template,
    fix="unsafe",
    bad=memory("deploys", body="See [the hosts](old/reference_hosts.md).") | memory("hosts"),
    good=memory("deploys", body="See [the hosts](reference_hosts.md).") | memory("hosts"),
)
def broken_link(view: StoreView) -> StoreFaults:
    """A relative Markdown link leads to a file that does not exist.

    It is tried from the file's folder and from the root of the repository, in its exact letter case. A link
    that leaves the repository (outside git, the store), or leads to what git ignores, is not checked. Where
    git shows that the file was moved, or one file has that name, the fix leads the link there. In an
    instruction file that is a template or a test's fixture, it is an info.
    """
    links = list(really_missing(view, view.broken_links))
    fates = view.code.dead_links(links) if view.code else [None] * len(links)
    for (document, link), fate in zip(links, fates, strict=True):
        message = f"the link leads to {quoted(link.target, 100)}, which does not exist"
        if fate:
            message = f"the link is broken: {fate.message}"
        fault = Fault(link.span, message, subject=link.target)
        moved_to = (
            relative(f"{view.code.root}/{fate.to}", view.store.path)
            if view.code and fate and fate.to
            else None
        )
        if meant := moved_to or file_of_that_name(view, document, link):
            fault.help = f"did you mean {quoted(_from(view, document, meant), _WHOLE)}?"
            fault.edits = (Relink(link.span, meant),)
        else:
            fault.help = misspelled_file(view, document, link) or "correct the link, or make it plain text"
        yield document, fault


def really_missing(view: StoreView, links: list[tuple[Document, Link]]) -> Iterator[tuple[Document, Link]]:
    """Leave out the links to what git ignores or keeps out of the checkout."""
    store = view.store
    paths = [posixpath.normpath(f"{store.path_of(document)}/../{link.target}") for document, link in links]
    inside = {path: relative(path, store.root) for path in paths if within(path, store.root)}
    sources = {one.path: relative(store.path_of(one), store.root) for one, _ in links}
    ignored = view.files.ignored(
        {*inside.values(), *(sources.values() if inside and within(store.path, store.root) else ())}
    )
    for (document, link), path in zip(links, paths, strict=True):
        # An index must lead to its memories, and an ignored store has no other copy of them.
        must_be_here = (
            view.memories
            and is_markdown(path)
            and within(path, store.path)
            and (document.index or sources[document.path] in ignored)
        )
        if path not in inside or not (
            (inside[path] in ignored and not must_be_here)
            or view.files.exists(inside[path])
            or (
                document.role == "instructions"
                and view.files.exists(view.files.beside(document.path, link.target))
            )
        ):
            yield document, link


def file_of_that_name(view: StoreView, document: Document, link: Link) -> str | None:
    """Find the one other file that has the link's file name, and give its path from the store."""
    namesakes = (
        view.resolver.lookups.stem(posixpath.basename(link.target)) if is_markdown(link.target) else []
    )
    if len(namesakes) == 1 and namesakes[0].role == "memory":
        meant = namesakes[0].path
    elif view.repository and (found := view.files.meant_by(link.target)):
        meant = relative(f"{view.store.root}/{found}", view.store.path)
    else:
        return None
    return None if meant == document.path else meant


def misspelled_file(view: StoreView, document: Document, link: Link) -> str | None:
    """Suggest the file of the store that the link nearly spells."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(document.path), link.target))
    near = view.paths.nearest(path[:-3]) if is_markdown(path) else None
    if near is None or f"{near}.md" == document.path:
        return None
    return f"did you mean {quoted(_from(view, document, f'{near}.md'), _WHOLE)}?"


def _from(view: StoreView, document: Document, path: str) -> str:
    """Spell a path from the store as a link in `document` would."""
    return posixpath.relpath(f"{view.store.path}/{path}", posixpath.dirname(view.store.path_of(document)))


@store_rule(
    "broken-anchor",
    minor_if=lambda _view, _document, fault: fault.message.endswith(_ONLY_A_NUMBER),
    bad=memory("deploys", body="See [staging](reference_hosts.md#testing).") | _HOSTS,
    good=memory("deploys", body="See [staging](reference_hosts.md#staging).") | _HOSTS,
)
def broken_anchor(view: StoreView) -> StoreFaults:
    """A link points at a heading or block that its page does not have.

    GitHub's slugs and Obsidian's headings both count, as do `^block` ids and HTML anchors. A wikilink to
    a page that has no headings at all is left alone, since it opens all there is. Except in `governed`, a
    link that gives only a heading's number is an info, since an agent finds its way from that.
    """
    suggesters: dict[str | None, Suggester] = {}
    for document in view.store.documents:
        for link in (*document.links, *document.other_links):
            if link.fragment and not re.fullmatch(_NO_ANCHOR, link.fragment):
                if link.wiki and view.store.policy.exact_lookup and view.follow(document, link).path:
                    continue  # the `#` is part of a note's title
                path = view.resolve(document, link).path if link.target else view.store.path_of(document)
                anchors = view.files.anchors(path) if path and is_markdown(path) else None
                if anchors is None or (link.wiki and not anchors):
                    continue
                if anchor_key(link.fragment.removeprefix("user-content-")) not in anchors:
                    page = quoted(link.target, 100) if link.target else "this page"
                    message = f"{page} has no heading {quoted(link.fragment)}"
                    help = "point at a heading that it has, or drop the part from `#` on"
                    if meant := _numbered(link.fragment, anchors):
                        message += _ONLY_A_NUMBER
                    else:
                        if path not in suggesters:
                            suggesters[path] = Suggester(anchors.values())
                        meant = suggesters[path].nearest(link.fragment)
                    # Obsidian wants the heading's own words, and not its slug.
                    if meant and not link.wiki:
                        help = f"did you mean {quoted(f'{link.target}#{meant}', _WHOLE)}?"
                    yield document, Fault(link.span, message, help, f"{link.target}#{link.fragment}")


def _numbered(fragment: str, anchors: dict[str, str]) -> str | None:
    """Find the heading that opens with this number, as `5. Deploys` does for `5`."""
    if not re.fullmatch(r"\d+(?:\.\d+)*", fragment):
        return None
    return next((one for one in anchors.values() if one.startswith(f"{anchor_key(fragment)}-")), None)


@store_rule(
    "unresolved-wikilink",
    fix="unsafe",
    dialect="notes",
    bad=page("crew.md", "title: Crew", body="- led_by [[amara okafor]]") | _AMARA,
    good=page("crew.md", "title: Crew", body="- led_by [[Amara Okafor]]") | _AMARA,
)
def unresolved_wikilink(view: StoreView) -> StoreFaults:
    """A `[[link]]` names no memory.

    Claude Code and Basic Memory allow a link to what is not written yet, so there it is an info. Links in
    code and comments do not count, and nor does one to a template or another file that exists.

    Basic Memory wants a note's exact title, its permalink or its path. Where a link only nearly gives one,
    the fix writes it out.
    """
    for document, link, found in view.unresolved:
        if (
            link.wiki
            and not found.candidates
            and document.role != "exempt"
            and not view.has_file_named(link.target)
        ):
            message = f"no memory is called {quoted(link.target, 100)}"
            fault = Fault(link.span, message, subject=link.target)
            if not _suggest_exact(view, document, link, fault):
                fault.help = view.link_targets.hint(link.target) or "write that memory, or correct the link"
            yield document, fault


def _suggest_exact(view: StoreView, document: Document, link: Link, fault: Fault) -> bool:
    """Where the link matches a note loosely, put a spelling that leads there into the help and the fix."""
    meant = view.resolve(document, link)
    if (note := meant.document) is None:
        return False
    names = [text.text for text in (note.title, note.name) if text] + [note.path]
    for name in filter(fits_wikilink, [link.target, *names]):
        if view.follow(document, Link(name, 0, 0, True)).path == meant.path:
            if link.fragment:
                # To drop the heading would lose what other tools can follow.
                fault.message = f"Basic Memory reads {quoted(f'#{link.fragment}')} as part of the note's name"
                fault.help = f"link to {quoted(name, 100)}, and name the heading beside the link"
            else:
                fault.help, fault.edits = f"did you mean {quoted(name, 100)}?", (Relink(link.span, name),)
            return True
    return False


@store_rule(
    "ambiguous-link",
    bad=memory("deploys", body="See [[Hosts]].")
    | memory("user-hosts", kind="user")
    | memory("reference-hosts"),
    good=memory("deploys", body="See [[user-hosts]].") | memory("user-hosts", kind="user"),
)
def ambiguous_link(view: StoreView) -> StoreFaults:
    """A `[[link]]` matches several memories equally well."""
    for document, link, found in view.unresolved:
        if found.candidates:
            others = len(found.candidates) - 4
            paths = [other.path for other in found.candidates[:4]]
            if others > 0:
                paths.append(f"{others:,} more")
            message = f"{quoted(link.target)} could mean {listing(paths, 'or')}"
            help = f"link by {view.store.policy.name_field}, or by path"
            yield document, Fault(link.span, message, help, link.target)
