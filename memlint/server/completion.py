"""Completing keys, values and names. The text is half typed, so its lines are read and not its YAML."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lsprotocol import types as lsp

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.parse.fences import find_fences, key_lines
from memlint.parse.quoting import yaml_scalar
from memlint.parse.secrets import MASK
from memlint.parse.source import line_at, with_line_feeds
from memlint.server.diagnostics import safe
from memlint.server.editor import OpenFile
from memlint.server.fields import fields_of

# The editor asks again as more is typed.
_MOST = 200
_KINDS = lsp.CompletionItemKind
# A label, the text to insert, and a description.
_Offer = tuple[str, str, str | None]


def complete(file: OpenFile, offset: int) -> lsp.CompletionList | None:
    text = with_line_feeds(file.lines.text)
    line_start, line_end = line_at(text, offset)
    before, after = text[max(line_start, offset - 1000) : offset], text[offset:line_end]
    offers: Iterable[_Offer]
    if link := re.search(r"\[\[([^\[\]|#]*)$", before):
        rest = re.match(r"([^\[\]|#\r\n]*)(?:[|#][^\[\]]*)?\]\]", after)
        offers = (
            (name, name if rest else f"{name}]]", about) for name, about in _link_targets(file, link[1])
        )
        return _listed(file, offers, _KINDS.Reference, link[1], offset, len(rest[1]) if rest else 0)

    fences = find_fences(text)
    if fences is None or offset < fences.start:
        return None
    # Until it is closed, the frontmatter is taken to end at the first blank line.
    if offset >= fences.end if fences.closed else re.search(r"\n\r?\n", text[fences.start : line_start]):
        return None
    above = re.findall(r"(?m)^([ \t]*)([\w-]+):", text[fences.start : offset])
    outer = next((key for indent, key in reversed(above) if not indent), None)
    word_rest = len(re.split(r"[^\w-]", after, maxsplit=1)[0])
    if (key := re.fullmatch(r"([ \t]*)(\w[\w-]*|)", before)) and (not key[1] or outer == "metadata"):
        has_colon = after[word_rest:].startswith(":")
        present = key_lines(text, fences).keys() - {key[2] + after[:word_rest]}
        fields = (field for name, field in fields_of(file).items() if name not in present)
        offers = ((one.name, one.name if has_colon else f"{one.name}: ", one.description) for one in fields)
        return _listed(file, offers, _KINDS.Property, key[2], offset, word_rest)

    value = re.fullmatch(r"""[ \t]*(?:[\w-]+: |- )?(?:[^#]*[\[,])?[ \t]*(["']?)([^\[\],:#"']*)""", before)
    if value is None or not above:
        return None
    offers = (
        (name, name if value[1] else yaml_scalar(name, in_flow=True), about)
        for name, about in _values(file, above[-1][1], value[2])
    )
    return _listed(file, offers, _KINDS.Value, value[2], offset, word_rest)


def _listed(
    file: OpenFile, offers: Iterable[_Offer], kind: lsp.CompletionItemKind, typed: str, at: int, rest: int
) -> lsp.CompletionList:
    """Make the list of completions.

    Each offer replaces what was `typed` before the cursor, and `rest` characters after it.
    """
    place = file.lines.range((at - len(typed), at + rest))
    fitting = (one for one in offers if _fits(typed, one[0]) and MASK not in safe(one[0]))
    items = [
        lsp.CompletionItem(
            label=safe(label),
            kind=kind,
            detail=about and safe(about),
            text_edit=lsp.TextEdit(place, safe(new)),
        )
        for label, new, about in islice(fitting, _MOST)
    ]
    return lsp.CompletionList(is_incomplete=len(items) == _MOST, items=items)


def _fits(typed: str, name: str) -> bool:
    """Whether the name has the typed characters in their order, as editors match."""
    letters = iter(name.casefold())
    return all(letter in letters for letter in typed.casefold())


def _values(file: OpenFile, key: str, typed: str) -> Iterable[tuple[str, str | None]]:
    view = file.view
    if key in ("depends-on", "supersedes"):
        named = (one for one in _others(file, typed) if one.name)
        return ((one.label, one.description) for one in named)
    field = fields_of(file).get(key)
    values = [str(one).lower() if type(one) is bool else str(one) for one in (field and field.enum) or ()]
    others = [one for one in view.memories if one is not file.document]
    if registry := view.store.registries.get(key):
        values += registry.values
    elif key == "owner":
        values += sorted({one.owner.text for one in others if one.owner})
    elif key == "domain":
        values += sorted({domain.text for one in others for domain in one.domains})
    elif key == "type":
        in_use = [] if values else sorted({one.type for one in others if one.type})
        values += [*file.workspace.settings(view).types, *in_use]
    return dict.fromkeys(values).items()


def _link_targets(file: OpenFile, typed: str) -> Iterator[tuple[str, str]]:
    for memory in _others(file, typed):
        if name := _link_name(file.view, memory):
            yield name, memory.description


def _others(file: OpenFile, typed: str) -> list[Document]:
    """List the store's other memories, first those whose names hold what was typed as it is."""
    others = (one for one in file.view.memories if one is not file.document)
    return sorted(others, key=lambda one: typed.casefold() not in f"{one.label} {one.path}".casefold())


def _link_name(view: StoreView, memory: Document) -> str | None:
    """Choose the first spelling that leads to the memory and can stand in a wikilink."""
    spellings = (*(one.text for one in (memory.title, memory.name) if one), memory.stem, memory.path[:-3])
    plain = (name for name in spellings if not re.search(r"[\[\]|#\n]", name))
    return next((name for name in plain if view.resolver.named(name).document is memory), None)
