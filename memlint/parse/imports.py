"""An instruction file's `@path` imports, as Claude Code reads them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.model.syntax import Text
from memlint.parse.source import holds

if TYPE_CHECKING:
    from memlint.parse.markdown import Markdown

# After a blank, or right inside emphasis or a link's label. A space in a path is escaped.
_IMPORT = r"(?<!\S)[*_\[]{0,3}@((?:[^\s\\#*`<\]]|\\ )++)"


def read_imports(text: str, markdown: Markdown, start: int = 0) -> list[Text]:
    """Find the imported paths. Each span covers the path alone, without `@`, a heading or a full stop."""
    if "@" not in text:
        return []
    comments = [
        found.span()
        for found in re.finditer(r"(?s)<!--.*?(?:-->|\Z)", text)
        if not markdown.in_code(found.start())
    ]
    imports = []
    for found in re.compile(_IMPORT).finditer(text, start):
        at, path = found.start(1), found[1].rstrip(".,;:!?)_")
        if path and not (markdown.in_code(at) or holds(markdown.html_blocks, at) or holds(comments, at)):
            imports.append(Text(path.replace("\\ ", " "), at, at + len(path)))
    return imports
