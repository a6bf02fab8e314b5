"""One parsed file: what file rules see."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from memlint.model.document import Dated, Document
from memlint.model.syntax import Node, Text
from memlint.parse.dates import read_date
from memlint.validation.values import items

if TYPE_CHECKING:
    from memlint.dialects.dialect import Dialect, FileSettings
    from memlint.dialects.fields import FieldSchema
    from memlint.parse.frontmatter import Frontmatter
    from memlint.parse.markdown import Markdown
    from memlint.parse.secrets import Secret
    from memlint.validation.validator import Violation


class MemoryFile(Struct, gc=False):
    dialect: Dialect
    settings: FileSettings
    schema: FieldSchema
    document: Document
    # With secrets masked.
    text: str
    secrets: list[Secret]
    frontmatter: Frontmatter | None
    body_start: int
    body: str
    markdown: Markdown
    # Why the file cannot be read, as a sentence. `text` is then what could be salvaged.
    unreadable: str = ""
    # As written, with those under `metadata:` brought to the top where the dialect allows.
    fields: dict[str, Node] = {}
    # The schema's fields as it wants them. An empty one is absent.
    values: dict[str, Any] = {}
    # The fields whose value was right but for its letter case, which `values` has corrected.
    recased: list[str] = []
    # By field, in the schema's order.
    violations: dict[str, Violation] = {}

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def prose(self) -> str:
        """The body without its code blocks and block comments."""
        if not self.markdown.code_blocks and not self.markdown.html_blocks:
            return self.body
        comments = [span for span in self.markdown.html_blocks if self.text.startswith("<!--", span[0])]
        cuts = [
            self.body_start,
            *(at for span in sorted(self.markdown.code_blocks + comments) for at in span),
        ]
        return "\n".join(
            self.text[start:end] for start, end in zip(cuts[::2], [*cuts[1::2], None], strict=True)
        )

    def valid(self, key: str) -> Any:
        """A field's value, or None if it is absent or breaks the schema."""
        return None if key in self.violations else self.values.get(key)

    def text_of(self, key: str) -> Text | None:
        node = self.fields.get(key)
        if node is not None and type(node.value) is str and (text := node.value.strip()):
            return Text(text, node.start, node.end)
        return None

    def texts_of(self, key: str) -> list[Text]:
        node = self.fields.get(key)
        if node is None or not node.value:
            return []
        nodes = node.value if type(node.value) is list else items(node)
        return [
            Text(text.strip(), one.start, one.end) for one in nodes if type(text := one.value) is str and text
        ]

    def dates_of(self, *keys: str) -> dict[str, Dated]:
        dates = {}
        for key in keys:
            if (node := self.fields.get(key)) is not None and node.value:
                day = read_date(node.value).day if type(node.value) is str else None
                dates[key] = Dated(day, node.start, node.end)
        return dates
