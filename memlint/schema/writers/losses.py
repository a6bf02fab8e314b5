"""What a target language cannot say."""

from collections.abc import Iterable

from memlint.parse.quoting import quoted
from memlint.schema.model import Entity, Field, Schema


class Losses:
    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, what: str, *places: str) -> None:
        """Record a loss. `what` says what happened, and reads on into a list of `places`."""
        if places:
            self._places.setdefault(what, {}).update(dict.fromkeys(places))

    def keywords(self, place: str, keywords: Iterable[str]) -> None:
        for keyword in keywords:
            self.add(f"the JSON Schema keyword {quoted(keyword)} is left out", place)

    def field_keywords(self, place: str, field: Field) -> None:
        self.keywords(place, [*field.list_keywords, *field.keywords])

    def settings(self, entity: Entity) -> None:
        if entity.mode:
            self.add("the validation mode is left out", entity.name)
        if entity.version:
            self.add("the version is left out", entity.name)

    def heading(self, schema: Schema) -> None:
        parts = [part for part in ("title", "description") if getattr(schema, part)]
        self.add("the schema's own heading is left out", *parts)

    def lines(self) -> list[str]:
        return [f"{what}: {', '.join(places)}" for what, places in self._places.items()]
