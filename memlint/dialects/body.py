"""What a `Document` keeps of a body."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.parse.names import CJK, nfc
from memlint.parse.observations import read_observations
from memlint.parse.relations import type_relations
from memlint.system.reading import digest

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

SUBSTANTIAL_WORDS = 30
_ENOUGH_WORDS = re.compile(rf"(?:\s*+\S++){{{SUBSTANTIAL_WORDS}}}").match
# A path, and then perhaps a line, an anchor or a symbol: `src/feed.py:12`, `src/feed.py::parse`.
_CITATION = re.compile(r"`+ ?([\w.@+()\[\]/-]{1,300}+)(?:[:#]\S*?)? ?`+").fullmatch


def describe_body(file: MemoryFile) -> None:
    document, body, markdown = file.document, file.body, file.markdown
    squeezed = body.lower() if body.isascii() else "".join(nfc(body).casefold().split())
    document.body_digest = digest(squeezed.encode().translate(None, b" \t\r\n"))
    document.substantial = _ENOUGH_WORDS(body) is not None or _long_cjk(body)
    cited = [found[1] for start, end in markdown.code_spans if (found := _CITATION(file.text, start, end))]
    if markdown.other_links:
        cited += [link.target.partition(":")[0] for link in markdown.other_links]
    document.citations = cited if len(cited) < 2 else list(dict.fromkeys(cited))


def _long_cjk(body: str) -> bool:
    """Those scripts put no spaces between words, which run to about two characters."""
    return not body.isascii() and re.match(f"(?:[^{CJK}]*+.){{{2 * SUBSTANTIAL_WORDS}}}", body) is not None


def describe_structure(file: MemoryFile) -> None:
    file.document.observations = read_observations(file.text, file.markdown.units)
    type_relations(file.text, file.markdown.units, file.markdown.links)
