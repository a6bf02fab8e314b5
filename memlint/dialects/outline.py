"""What `memlint new` is asked for, and the outline that a dialect answers with."""

from collections.abc import Mapping
from datetime import date

from msgspec import Struct

from memlint.parse.names import kebab_case
from memlint.parse.quoting import markdown_text

Fields = dict[str, str | int | float | date | list[str]]
# What an outline has in place of the text that its author must write.
WHY, HOW = PLACEHOLDERS = ("(the reason for it)", "(when it matters, and what to do then)")


class Request(Struct, frozen=True):
    type: str
    topic: str
    description: str
    # In place of the outline's.
    body: str | None = None
    # More fields, as typed.
    fields: Mapping[str, str] = {}

    @property
    def statement(self) -> str:
        """The description as the body's first paragraph."""
        return markdown_text(self.description)


class Outline(Struct, frozen=True):
    file_name: str
    fields: Fields
    body: str


def plain_outline(request: Request, _today: date) -> Outline:
    fields: Fields = {"type": request.type, "description": request.description}
    return Outline(f"{kebab_case(request.topic)}.md", fields, request.statement)
