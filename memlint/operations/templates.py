"""What a new memory looks like in each dialect."""

from collections.abc import Callable, Mapping
from datetime import date

from msgspec import Struct

from memlint.dialects.governed import GOVERNED
from memlint.model.settings import DialectName
from memlint.parse.field_edits import Scalar
from memlint.parse.names import kebab_case, slug, snake_case, words
from memlint.parse.quoting import markdown_text

_REASONS = "**Why:** (the reason for it)\n\n**How to apply:** (when it matters, and what to do then)"


class Request(Struct, frozen=True):
    type: str
    topic: str
    description: str
    # In place of the template's.
    body: str | None = None
    # More fields, as typed.
    fields: Mapping[str, str] = {}

    @property
    def statement(self) -> str:
        """The description as the body's first paragraph."""
        return markdown_text(self.description)


class Template(Struct, frozen=True):
    file_name: str
    fields: dict[str, Scalar | list[str]]
    body: str


def _claude(request: Request, _today: date) -> Template:
    kind, topic = request.type, request.topic
    return Template(
        f"{snake_case(kind)}_{snake_case(topic)}.md",
        {"name": f"{kebab_case(kind)}-{kebab_case(topic)}", "description": request.description, "type": kind},
        f"{request.statement}\n\n{_REASONS}" if kind in GOVERNED.reasoned_types else request.statement,
    )


def _governed(request: Request, today: date) -> Template:
    template = _claude(request, today)
    template.fields.update({"created": today, "last-verified": today})
    return template


def _card(request: Request, today: date) -> Template:
    tags = list(dict.fromkeys([kebab_case(request.type), kebab_case(request.topic), "new"]))[:2]
    fields: dict[str, Scalar | list[str]] = {
        "type": request.type,
        "description": request.description,
        "tags": tags,
    }
    if request.type != "daily":
        fields["status"] = "active"
    fields |= {"created": today, "last_accessed": today, "relevance": 1.0, "tier": "active"}
    return Template(f"{kebab_case(request.topic)}.md", fields, f"# {request.topic}\n\n{request.statement}")


def _note(request: Request, _today: date) -> Template:
    return Template(
        f"{slug(request.topic).strip('.-') or '-'.join(words(request.topic))}.md",
        {"title": request.topic, "type": request.type, "description": request.description},
        f"# {request.topic}\n\n{request.statement}",
    )


TEMPLATES: dict[DialectName, Callable[[Request, date], Template]] = {
    "governed": _governed,
    "claude": _claude,
    "cards": _card,
    "notes": _note,
}
