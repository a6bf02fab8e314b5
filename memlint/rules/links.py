"""Whether links lead somewhere."""

import posixpath

from memlint.analysis.view import StoreView
from memlint.model.document import Document, Link
from memlint.model.finding import Fault
from memlint.parse.quoting import listing, quoted
from memlint.rules.examples import memory
from memlint.rules.rule import ERROR, INFO, WARNING, StoreFaults, everywhere, store_rule


@store_rule(
    "broken-link",
    severities={"governed": ERROR, "claude": WARNING, "cards": WARNING, "notes": WARNING},
    bad=memory("deploys", body="See [the hosts](reference_host.md).") | memory("hosts"),
    good=memory("deploys", body="See [the hosts](reference_hosts.md).") | memory("hosts"),
)
def broken_link(view: StoreView) -> StoreFaults:
    """A relative Markdown link leads to a `.md` file that does not exist.

    It is tried from the file's folder and from the root of the repository, in its exact letter case. A link
    that leaves the repository (outside git, the store) is not checked.
    """
    for document, link, _ in view.unresolved:
        if not link.wiki and document.index is None:
            message = f"the link leads to {quoted(link.target, 100)}, which does not exist"
            yield document, Fault(link.span, message, nearest_file(view, document, link), link.target)


def nearest_file(view: StoreView, document: Document, link: Link) -> str | None:
    folder = posixpath.dirname(document.path)
    moved = view.resolver.lookups.stem(posixpath.basename(link.target))
    near = moved[0].path[:-3] if moved else view.paths.nearest(posixpath.join(folder, link.target[:-3]))
    return f"did you mean {quoted(posixpath.relpath(f'/{near}.md', f'/{folder}'), 100)}?" if near else None


@store_rule(
    "unresolved-wikilink",
    severities={"governed": WARNING, "claude": INFO, "cards": WARNING, "notes": INFO},
    bad=memory("deploys", body="See [[hsots]].") | memory("hosts"),
    good=memory("deploys", body="See [[hosts]].") | memory("hosts"),
)
def unresolved_wikilink(view: StoreView) -> StoreFaults:
    """A `[[link]]` names no memory.

    Claude Code and Basic Memory allow a link to what is not written yet, so there it is an info. Links in
    code and comments do not count.
    """
    for document, link, found in view.unresolved:
        if link.wiki and not found.candidates and document.role != "exempt":
            message = f"no memory is called {quoted(link.target, 100)}"
            yield document, Fault(link.span, message, view.link_targets.hint(link.target), link.target)


@store_rule(
    "ambiguous-link",
    severities=everywhere(WARNING),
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
            paths = [other.path for other in found.candidates[:4]] + [f"{others:,} more"] * (others > 0)
            message = f"{quoted(link.target)} could mean {listing(paths, 'or')}"
            help = f"link by {view.store.policy.name_field}, or by path"
            yield document, Fault(link.span, message, help, link.target)
