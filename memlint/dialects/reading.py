"""From files' bytes to `MemoryFile`s and their `Document`s."""

from msgspec import Struct

from memlint.dialects import DIALECTS
from memlint.dialects.body import describe_body, describe_structure, read_citations
from memlint.dialects.dialect import Dialect, FileSettings
from memlint.dialects.fields import field_schema
from memlint.dialects.file import MemoryFile
from memlint.dialects.roles import role_of
from memlint.dialects.traits import guess_traits, traits_of
from memlint.model.document import Document, Role
from memlint.model.syntax import Node, Text
from memlint.parse.fences import key_lines
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.index import read_index
from memlint.parse.links import frontmatter_links, is_markdown
from memlint.parse.markdown import read_markdown
from memlint.parse.names import fold
from memlint.parse.secret_lines import SecretLines, touches, withhold
from memlint.parse.secrets import MASK, Secret
from memlint.parse.source import source_text
from memlint.system.reading import UnreadableError, as_utf8, digest


class Source(Struct, gc=False):
    # Relative to the store.
    path: str
    digest: bytes
    text: str
    secrets: list[Secret]
    # Why it cannot be read, as the end of a sentence about it.
    unreadable: str = ""
    # It is only searched for secrets.
    is_other: bool = False

    @classmethod
    def of(cls, path: str, data: bytes, is_other: bool = False) -> "Source":
        try:
            return cls(path, digest(data), *source_text(data), "", is_other)
        except UnreadableError as error:
            if is_other:
                return cls(path, digest(data), *source_text(as_utf8(data)), "", True)
            return cls(path, b"", *source_text(as_utf8(data)), str(error))


def read_files(sources: list[Source], settings: FileSettings) -> list[MemoryFile]:
    """Parse files and fill in their documents.

    Each step takes all the files before the next begins. That keeps the step's code in the processor's
    caches, and takes a third off the time.
    """
    dialect = DIALECTS[settings.dialect]
    schema = field_schema(dialect.schema, settings.types, dialect.free_keys)
    structured = dialect.structured_body or settings.has_schema
    parsed = [
        "" if one.unreadable or one.is_other or not dialect.is_markdown else one.text for one in sources
    ]
    frontmatters = list(map(read_frontmatter, parsed))
    starts = [frontmatter.fences.body_start if frontmatter else 0 for frontmatter in frontmatters]
    bodies = [read_markdown(text, start, structured) for text, start in zip(parsed, starts, strict=True)]
    files = []
    for source, frontmatter, start, markdown in zip(sources, frontmatters, starts, bodies, strict=True):
        text = source.text
        document = Document(source.path, source.digest, _role(source, dialect, frontmatter))
        if source.secrets:
            document.secret_lines = SecretLines(text, source.secrets).spans
        document.links, document.other_links = markdown.links, markdown.other_links
        file = MemoryFile(
            dialect,
            settings,
            schema,
            document,
            text,
            source.secrets,
            frontmatter,
            start,
            text[start:],
            markdown,
        )
        if source.unreadable:
            is_file = dialect.scattered or source.is_other or is_markdown(source.path)
            file.unreadable, document.opaque = (
                f"the {'file' if is_file else 'folder'} {source.unreadable}",
                True,
            )
            document.traits = guess_traits(text) if document.role == "memory" else 0
        elif not source.is_other and dialect.is_markdown:
            _read_by_role(file)
        files.append(file)
    memories = [file for file in files if file.document.role == dialect.role and not file.unreadable]
    steps = [_apply_schema, _describe, dialect.describe, describe_body]
    if structured:
        steps.append(describe_structure)
    for step in steps:
        for file in memories:
            step(file)
    for file in files:
        if file.secrets:
            _withhold_secret_lines(file)
    return files


def _withhold_secret_lines(file: MemoryFile) -> None:
    """Keep what stands beside a secret out of the record that every report is made from."""
    document = file.document
    if (description := file.fields.get("description")) and touches(document.secret_lines, description.span):
        document.description = ""
    if document.type not in file.schema.types and (typed := file.text_of("type")):
        document.type = _shown(document, typed)
    names = (document.name, document.title, document.owner, document.version, document.tier)
    for name in filter(None, (*names, *document.domains)):
        name.text = _shown(document, name)
    for name in (*document.depends_on, *document.supersedes):
        name.text = withhold(name.text)


def _shown(document: Document, value: Text) -> str:
    """Mask a value from a secret's line, unless the file's path shows it anyway."""
    if touches(document.secret_lines, value.span) and fold(value.text) not in fold(document.path):
        return MASK * len(value.text)
    return withhold(value.text)


def _role(source: Source, dialect: Dialect, frontmatter: Frontmatter | None) -> Role:
    if source.is_other:
        return "other"
    if dialect.scattered:
        return dialect.role
    if source.unreadable:
        return role_of(source.path, True) if is_markdown(source.path) else "exempt"
    return role_of(source.path, frontmatter is not None)


def _read_by_role(file: MemoryFile) -> None:
    document, frontmatter = file.document, file.frontmatter
    if "memlint:" in file.text:
        from memlint.parse.suppressions import read_suppressions

        document.suppressions = read_suppressions(file.text, frontmatter, file.markdown)
    if document.role == file.dialect.role:
        if frontmatter and frontmatter.root:
            _read_fields(file, frontmatter.fields)
            if file.text.find("[[", 0, file.body_start) >= 0:
                document.links[:0] = frontmatter_links(file.text, file.fields)
        elif frontmatter:
            _guess_fields(file, frontmatter)
        document.role = file.dialect.other_role(file) or document.role
    elif not file.dialect.has_index:
        document.role = "exempt"
    elif document.role != "exempt":
        document.index = read_index(file.text, file.body_start, file.markdown, file.settings.index)
        document.citations = read_citations(file)


def _apply_schema(file: MemoryFile) -> None:
    file.values = file.dialect.implied(file.document.path, file.settings)
    if file.frontmatter and file.frontmatter.root:
        file.schema.apply(file)


def _describe(file: MemoryFile) -> None:
    """Fill in what every dialect has."""
    document = file.document
    kind = file.values.get("type")
    document.type = kind if type(kind) is str else typed.text if (typed := file.text_of("type")) else None
    if description := file.text_of("description"):
        document.description = description.text
    document.owner = file.text_of("owner") or _listed_owner(file)
    if (file.dialect.structured_body or file.settings.has_schema) and not document.opaque:
        document.fields = file.fields
        # A team's schema may describe `metadata` as it is written.
        if file.frontmatter and (nested := file.frontmatter.fields.get("metadata")) and nested.value:
            document.fields = file.fields | {"metadata": nested}


def _read_fields(file: MemoryFile, fields: dict[str, Node]) -> None:
    nested = fields["metadata"].value if "metadata" in fields else None
    if not isinstance(nested, dict):
        file.fields = fields
        file.document.traits = traits_of(tuple(fields))
        return
    file.document.traits = traits_of(tuple(fields), tuple(nested))
    if file.dialect.nests:
        top = {
            key: node
            for key, node in fields.items()
            if key != "metadata" and (node.value or key not in nested)
        }
        fields = top | {key: node for key, node in nested.items() if key not in top}
    file.fields = fields


def _guess_fields(file: MemoryFile, frontmatter: Frontmatter) -> None:
    """Keep only what others know the file by, so that its one fault does not become theirs."""
    file.document.opaque = True
    file.document.traits = guess_traits(file.text)
    lines = key_lines(file.text, frontmatter.fences)
    known_by = lines.keys() & {"name", "title", "permalink", "type"}
    file.fields = {key: Node(lines[key].text, *lines[key].span) for key in sorted(known_by)}


def _listed_owner(file: MemoryFile) -> Text | None:
    """The first of a list, where the dialect has nothing against one."""
    return None if "owner" in file.violations else next(iter(file.texts_of("owner")), None)
