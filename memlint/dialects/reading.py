"""From files' bytes to `MemoryFile`s and their `Document`s."""

from msgspec import Struct

from memlint.dialects import DIALECTS
from memlint.dialects.body import describe_body, describe_structure
from memlint.dialects.detect import guess_traits, traits_of
from memlint.dialects.dialect import FileSettings
from memlint.dialects.fields import field_schema
from memlint.dialects.file import MemoryFile
from memlint.dialects.roles import role_of
from memlint.model.document import Document
from memlint.model.syntax import Node, Text
from memlint.parse.fences import key_lines
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.secrets import Secret
from memlint.parse.source import source_text
from memlint.system.reading import digest


class Source(Struct, gc=False):
    # Relative to the store.
    path: str
    digest: bytes
    text: str
    secrets: list[Secret]

    @classmethod
    def of(cls, path: str, data: bytes) -> "Source":
        """Raises `UnreadableError` if the bytes are not UTF-8."""
        return cls(path, digest(data), *source_text(data))


def read_files(sources: list[Source], profile: FileSettings) -> list[MemoryFile]:
    """Each step takes all the files before the next begins.

    That keeps the step's code in the processor's caches, and takes a third off the time.
    """
    dialect = DIALECTS[profile.dialect]
    schema = field_schema(dialect.schema, profile.types)
    structured = dialect.structured_body or profile.has_schema
    frontmatters = [read_frontmatter(source.text) for source in sources]
    starts = [frontmatter.fences.body_start if frontmatter else 0 for frontmatter in frontmatters]
    bodies = [
        read_markdown(source.text, start, structured) for source, start in zip(sources, starts, strict=True)
    ]

    files = []
    for source, frontmatter, start, markdown in zip(sources, frontmatters, starts, bodies, strict=True):
        path, text = source.path, source.text
        document = Document(path, source.digest, role_of(path, frontmatter is not None))
        document.holds_secret, document.links = bool(source.secrets), markdown.links
        file = MemoryFile(
            dialect,
            profile,
            schema,
            document,
            text,
            source.secrets,
            frontmatter,
            start,
            text[start:],
            markdown,
        )
        _read_by_role(file)
        files.append(file)

    memories = [file for file in files if file.document.role == "memory"]
    for step in (
        _apply_schema,
        _describe,
        dialect.describe,
        describe_body,
        *[describe_structure] * structured,
    ):
        for file in memories:
            step(file)
    return files


def _read_by_role(file: MemoryFile) -> None:
    document, frontmatter = file.document, file.frontmatter
    if "memlint:" in file.text:
        from memlint.parse.suppressions import read_suppressions

        document.suppressions = read_suppressions(file.text, frontmatter, file.markdown)
    if document.role == "memory":
        if frontmatter and frontmatter.root:
            _read_fields(file, frontmatter.fields)
        elif frontmatter:
            _guess_fields(file, frontmatter)
        if file.settings.skip_patterns and file.dialect.skips(document.file_name, file.settings):
            document.role = "exempt"
    elif not file.dialect.has_index:
        document.role = "exempt"
    elif document.role != "exempt":
        from memlint.parse.index import read_index

        document.index = read_index(file.text, file.body_start, file.markdown, file.settings.index)


def _apply_schema(file: MemoryFile) -> None:
    file.values = file.dialect.implied(file.document.path, file.settings)
    if file.frontmatter and file.frontmatter.root:
        file.schema.apply(file)


def _describe(file: MemoryFile) -> None:
    """What every dialect has."""
    document = file.document
    kind = file.values.get("type")
    document.type = kind if type(kind) is str else typed.text if (typed := file.text_of("type")) else None
    if description := file.text_of("description"):
        document.description = description.text
    document.owner = file.text_of("owner") or _listed_owner(file)
    if (file.dialect.structured_body or file.settings.has_schema) and not document.opaque:
        document.fields = file.fields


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
