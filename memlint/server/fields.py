"""The fields that a file's frontmatter may have."""

from memlint.dialects import DIALECTS
from memlint.dialects.fields import published_schema
from memlint.schema.memories.attached import catalog_of
from memlint.schema.model import Field
from memlint.server.editor import OpenFile


def fields_of(file: OpenFile) -> dict[str, Field]:
    """List them by key: those of the file's dialect, and those of the schemas that it is held to."""
    dialect, fields = DIALECTS[file.view.store.dialect], {}
    if file.document.role not in (dialect.role, "attachment"):
        return {}
    if dialect.schema:
        for key, about in published_schema(dialect.schema)["properties"].items():
            fields[key] = Field(key, description=about.get("description"), enum=tuple(about.get("enum", ())))
    else:
        keys = (
            "title",
            "type",
            "description",
            "tags",
            dialect.policy.name_field,
            *dialect.policy.verified_by,
        )
        fields = {key: Field(key) for key in keys}
    if catalog := catalog_of(file.view):
        for contract in catalog.contracts(file.document):
            fields |= contract.in_frontmatter
    return fields
