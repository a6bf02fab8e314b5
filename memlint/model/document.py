"""The compact record of one file: what the cache holds, what workers send, and what store rules see."""

from typing import Literal

from msgspec import Struct

from memlint.model.finding import Fault
from memlint.model.syntax import Node, Span, Text

# An `attachment` lies among memories and is none, such as a transcript. `other` is only searched for secrets.
Role = Literal["memory", "index", "sub-index", "exempt", "attachment", "other", "instructions", "schema"]
INDEX_NAME = "MEMORY.md"
LINKS_TO = "links_to"
INVALID_DAYS = -2


class Link(Struct, array_like=True, gc=False):
    # A wikilink's name, or a Markdown link's decoded path, without label or fragment.
    target: str
    start: int
    end: int
    wiki: bool
    # `links_to`, or a relation's type.
    kind: str = LINKS_TO
    context: str | None = None
    # What follows `#`: a heading, or `^` and a block's id.
    fragment: str = ""

    @property
    def span(self) -> Span:
        return self.start, self.end


class Observation(Struct, array_like=True, gc=False):
    category: str
    content: str
    start: int
    end: int
    context: str | None = None

    @property
    def span(self) -> Span:
        return self.start, self.end


class Dated(Struct, array_like=True, gc=False):
    # As `date.toordinal` gives it. None where the field is there and is no date.
    day: int | None
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end


class Suppression(Struct, array_like=True, gc=False):
    rules: list[Text]
    # The line that it silences, or None for the whole file.
    covers: Span | None
    # What to delete to be rid of it. A reason stays, as a plain comment.
    extent: Span


class Index(Struct, array_like=True, gc=False):
    """What an agent loads of an index file."""

    text: str
    lines: int
    # In UTF-16 code units.
    size: int
    # The first line past a limit.
    cut: Span | None
    # How many characters of `text` come before that line.
    loaded: int
    # For each list item that opens with a link: where the link starts, and the item's line if it has no more.
    entries: dict[int, Span | None]
    code_spans: list[str]


class Citations(Struct, array_like=True, gc=False):
    """What a text may cite of the code, each once and without its place, which few ever need."""

    paths: list[str]
    # Such as `src/feed.py:12-20`.
    lines: list[str]
    symbols: list[str]
    # When the file says that it was written or verified, as typed.
    dates: list[str]


class Document(Struct, array_like=True, gc=False):
    # Relative to the store, with `/`.
    path: str
    digest: bytes = b""
    role: Role = "memory"
    # The signs that tell dialects apart: see `dialects.traits`.
    traits: int = 0
    # The fields could not be read, so whatever might refer to this file gets the benefit of the doubt.
    opaque: bool = False
    # The lines that hold a secret, of which nothing is shown.
    secret_lines: list[Span] = []
    # What other memories call it: `name`, or a note's permalink.
    name: Text | None = None
    title: Text | None = None
    type: str | None = None
    description: str = ""
    owner: Text | None = None
    domains: list[Text] = []
    depends_on: list[Text] = []
    supersedes: list[Text] = []
    dates: dict[str, Dated] = {}
    # The file's own `staleness-days`. `INVALID_DAYS` or below where that field is there and is invalid.
    staleness_days: int | None = None
    version: Text | None = None
    tier: Text | None = None
    relevance: float | None = None
    # Other names that a wikilink may use.
    aliases: list[str] = []
    # Wikilinks, and links to Markdown files.
    links: list[Link] = []
    # Links to other files and folders, and those within the page, which have no target.
    other_links: list[Link] = []
    # An instruction file's `@path` imports, and the patterns in its `paths`.
    imports: list[Text] = []
    globs: list[Text] = []
    observations: list[Observation] = []
    # None where nothing is cited, or the whole file is a record of the past.
    citations: Citations | None = None
    # Of the body, spacing and letter case aside.
    body_digest: bytes = b""
    # Whether the body is long enough that an equal one is no accident.
    substantial: bool = False
    # Every field, kept only where a schema may be attached.
    fields: dict[str, Node] | None = None
    index: Index | None = None
    suppressions: list[Suppression] = []
    faults: list[Fault] = []

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2][:-3]

    @property
    def label(self) -> str:
        """What to call it in a message. The bytes of a file's name need not be UTF-8."""
        if self.name:
            return self.name.text
        return self.stem.encode(errors="surrogateescape").decode(errors="replace")
