"""From a file's bytes to a `MemoryFile` and its `Document`."""

from memlint.dialects import DIALECTS
from memlint.dialects.body import describe_body
from memlint.dialects.detect import glance, traits_of
from memlint.dialects.dialect import Profile
from memlint.dialects.fields import field_schema
from memlint.dialects.file import MemoryFile
from memlint.dialects.roles import role_of
from memlint.model.document import Document
from memlint.model.syntax import Node
from memlint.parse.fences import key_lines
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.markdown import read_markdown
from memlint.parse.source import source_text
from memlint.system.reading import digest


def read_file(path: str, data: bytes, profile: Profile) -> MemoryFile:
    """`path` is relative to the store. Raises `UnreadableError` if the bytes are not UTF-8."""
    dialect = DIALECTS[profile.dialect]
    text, secrets = source_text(data)
    frontmatter = read_frontmatter(text)
    start = frontmatter.fences.body_start if frontmatter else 0
    markdown = read_markdown(text, start, with_units=dialect.structured_body or profile.has_schema)
    document = Document(path, digest(data), role_of(path, frontmatter is not None), links=markdown.links)
    document.holds_secret = bool(secrets)
    schema = field_schema(dialect.schema, profile.types)
    file = MemoryFile(
        dialect, profile, schema, document, text, secrets, frontmatter, start, text[start:], markdown
    )

    if "memlint:" in text:
        from memlint.parse.suppressions import read_suppressions

        document.suppressions = read_suppressions(text, frontmatter, markdown)
    if document.role == "memory":
        _read_memory(file)
    elif not dialect.has_index:
        document.role = "exempt"
    elif document.role != "exempt":
        from memlint.parse.index import read_index

        document.index = read_index(text, start, markdown, profile.index)
    return file


def _read_memory(file: MemoryFile) -> None:
    dialect, document, frontmatter = file.dialect, file.document, file.frontmatter
    if frontmatter and frontmatter.root:
        _read_fields(file, frontmatter.fields)
    elif frontmatter:
        _guess_fields(file, frontmatter)
    if file.profile.skip_patterns and dialect.skips(document.file_name, file.profile):
        document.role = "exempt"
        return
    implied = dialect.implied(document.path, file.profile)
    if frontmatter and frontmatter.root:
        file.schema.apply(file, implied)
    else:
        file.values = implied

    kind = file.values.get("type")
    document.type = kind if type(kind) is str else typed.text if (typed := file.text_of("type")) else None
    if description := file.text_of("description"):
        document.description = description.text
    document.owner = file.text_of("owner")
    if (dialect.structured_body or file.profile.has_schema) and not document.opaque:
        document.fields = file.fields
    dialect.describe(file)
    describe_body(file)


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
    file.document.traits = glance(file.text)
    lines = key_lines(file.text, frontmatter.fences)
    known_by = lines.keys() & {"name", "title", "permalink", "type"}
    file.fields = {key: Node(lines[key].text, *lines[key].span) for key in sorted(known_by)}
