"""The edits that a finding can carry. `operations.fix` applies them to the files as they are on disk."""

from msgspec import Struct

from memlint.model.syntax import Span, Text


class Replace(Struct, tag=True, frozen=True):
    """Put `text` in place of a range. `adds` names a field that this brings into the frontmatter."""

    span: Span
    text: str
    adds: str | None = None


class SetValue(Struct, tag=True, frozen=True):
    """Put `text` in place of a YAML scalar, quoted if it needs to be."""

    span: Span
    text: str


class Quote(Struct, tag=True, frozen=True):
    """Put each text, quoted, in place of its range, so that YAML reads it as meant."""

    values: list[Text]


class Unescape(Struct, tag=True, frozen=True):
    """Put each character in place of its escape. A line break takes the file's line ends."""

    characters: list[Text]


class AddFrontmatter(Struct, tag=True, frozen=True):
    fields: dict[str, str]


class Relink(Struct, tag=True, frozen=True):
    """Point the link at `span` elsewhere: to a path from the store, or for a wikilink to a name."""

    span: Span
    path: str


class DropEntry(Struct, tag=True, frozen=True):
    """Take the `line` that opens with `link` out of an index. What else it says stays, as a comment."""

    line: Span
    link: Span


class Rename(Struct, tag=True, frozen=True):
    """Change the memory's name, and every reference to it."""

    name: str


class Move(Struct, tag=True, frozen=True):
    """Change the file's name, and every reference to it."""

    file_name: str


class AddToIndex(Struct, tag=True, frozen=True):
    """List the file at this path, which starts at the store, in the index."""

    path: str


class Unfixable(Struct, tag=True, frozen=True):
    """Stands in place of the edits, to say why there are none."""

    reason: str


Fix = (
    Unfixable
    | Replace
    | SetValue
    | Quote
    | Unescape
    | AddFrontmatter
    | Relink
    | DropEntry
    | Rename
    | Move
    | AddToIndex
)
