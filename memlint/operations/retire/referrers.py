"""Everything that refers to one memory, by the file that does."""

from collections import defaultdict

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.syntax import Text
from memlint.operations.rename.link_targets import schema_link
from memlint.operations.rename.mentions import Departure
from memlint.operations.rename.references import Mention, Reference, find_references
from memlint.parse.names import nfc
from memlint.workspace.workspace import Workspace


class Referrer(Struct):
    links: list[Reference] = []
    depends_on: list[Text] = []
    # A note's `schema`.
    schema: Reference | None = None
    mentions: list[Mention] = []


def find_referrers(
    workspace: Workspace, view: StoreView, memory: Document
) -> tuple[dict[str, Referrer], list[str]]:
    """Give them by path, and the places that could not be searched."""
    path = view.store.path_of(memory)
    file_name = nfc(memory.file_name)
    found: defaultdict[str, Referrer] = defaultdict(Referrer)
    for other in workspace.all_views:
        resolve, path_of = other.resolve, other.store.path_of
        of_others = other.resolver.lookups.plain_names() - {nfc(memory.stem), nfc(memory.label)}
        for source in other.store.documents:
            for link in source.links:
                may_be = link.target not in of_others if link.wiki else nfc(link.target).endswith(file_name)
                if may_be and resolve(source, link).document is memory:
                    found[path_of(source)].links.append(Reference(other, source, link))
            if (
                other.store.policy.schema_notes
                and (named := schema_link(source))
                and resolve(source, named).path == path
            ):
                found[path_of(source)].schema = Reference(other, source, named)
    for source in view.memories:
        for written in source.depends_on:
            if view.resolver.dependency(written.text) is memory:
                found[view.store.path_of(source)].depends_on.append(written)
    further = find_references(
        workspace, [Departure(path, None, frozenset({memory.stem, memory.label}), view.store.root)]
    )
    for file, references in further.links.items():
        if links := [one for one in references if one.resolution.path == path]:
            found[file].links += links
    for mention in further.mentions:
        found[mention.path].mentions.append(mention)
    found.pop(path, None)
    return dict(sorted(found.items())), further.gaps
