"""The text of a schema: parsing it, pointing into it, and refusing it."""

import re
from collections.abc import Iterable

from memlint.model.errors import MemlintError
from memlint.model.finding import Fault, Pointer
from memlint.model.syntax import WHOLE_FILE, Node, Span
from memlint.parse.quoting import quoted
from memlint.parse.secrets import mask
from memlint.parse.source import line_number
from memlint.parse.yaml_tree import MAX_VALUES, YamlError, YamlTree, parse_yaml
from memlint.schema.json_tree import json_tree, json_value
from memlint.system.paths import shown

_MOST_LISTED = 50
_FENCED = (r"\0```", "remove the Markdown code fence around it")
_YAML_CAUSES = (
    _FENCED,
    (r"\0\t", "indent with spaces, not tabs"),
    (r":\xa0[^\0]*\0", "a no-break space follows a colon: type a plain one"),
    (r"\]\0,", 'put quotes around an enum that has a description: `"[a, b], text"`'),
    (r": .*\0:", "put quotes around a value that holds `: `"),
)
_JSON_CAUSES = (
    _FENCED,
    (r"\A\s*\0\Z", "the file is empty"),
    (r",\s*\0[\]}]|\0,\s*[\]}]", "remove the comma before the closing bracket"),
    (r"\0(?://|/\*|#)", "JSON has no comments"),
    (r"\0\s*\Z", "the file ends early"),
)


class FaultySchemaError(Exception):
    def __init__(self, *faults: Fault) -> None:
        super().__init__(faults[0].message)
        self.faults = list(faults)


def is_json(path: str, text: str) -> bool:
    """Tell whether a file is JSON. By its extension, or where that does not say, by how it opens."""
    extension = path.rpartition(".")[2].lower()
    return extension == "json" or (
        extension not in ("yml", "yaml") and bool(re.match(r'[\s\[]*\{\s*"', text))
    )


def parse_schema_text(text: str, *, as_json: bool = False) -> YamlTree:
    try:
        if not as_json:
            return parse_large_yaml(text)
        json_value(text)
        return json_tree(text)
    except YamlError as error:
        raise FaultySchemaError(syntax_fault(error, text, as_json=as_json)) from None


def parse_large_yaml(text: str, offset: int = 0) -> YamlTree:
    # Only through aliases can a text hold more values than characters.
    return parse_yaml(text, offset, max(MAX_VALUES, len(text)))


def syntax_fault(error: YamlError, text: str, *, as_json: bool = False) -> Fault:
    message = f"invalid {'JSON' if as_json else 'YAML'}: {error.message}"
    before, after = text[max(error.offset - 200, 0) : error.offset], text[error.offset : error.offset + 200]
    causes = _JSON_CAUSES if as_json else _YAML_CAUSES
    # A NUL marks where the parser stopped.
    hint = next((hint for cue, hint in causes if re.search(cue, f"{before}\0{after}")), None)
    return Fault((error.offset, error.offset + 1), message, hint, subject="syntax")


def repeated_keys(tree: YamlTree) -> list[Fault]:
    return [
        Fault(
            repeat.span,
            f"the key {quoted(mask(repeat.key))} appears twice, and the first value is lost",
            "merge the two, or rename one",
            subject=mask(repeat.key),
            related=Pointer(None, repeat.first, "it first appears here"),
        )
        for repeat in tree.repeated
    ]


def place(root: Node, path: Iterable[str | int] = ()) -> Span:
    """Where to point for the value at `path`. Something absent is on its parent's line."""
    node = root.find(path)
    return WHOLE_FILE if node is root else spot(node)


def spot(node: Node) -> Span:
    """A scalar itself; the key of a list or mapping, or else its opening."""
    if not isinstance(node.value, (list, dict)):
        return node.span
    return node.key_span if node.key_end else (node.start, node.start + 1)


def mapping_at(node: Node | None, key: str | None = None) -> dict[str, Node]:
    """The mapping that `node` is, or holds under `key`; empty if it is anything else."""
    if key is not None:
        node = mapping_at(node).get(key)
    return node.value if node and isinstance(node.value, dict) else {}


def list_at(node: Node | None) -> list[Node]:
    return node.value if node and isinstance(node.value, list) else []


def text_at(node: Node | None) -> str | None:
    return (node.value.strip() or None) if node and isinstance(node.value, str) else None


def refusal(path: str, text: str, faults: list[Fault], what: str = "a valid schema") -> MemlintError:
    """An error that lists each fault with its line and column."""
    name = shown(path)
    lines = [f"{name} is not {what}"]
    for fault in sorted(faults, key=lambda fault: fault.span)[:_MOST_LISTED]:
        start = fault.span[0]
        line, column = line_number(text, start), start - text.rfind("\n", 0, start)
        lines.append(f"{name}:{line}:{column}: {fault.message}" + (f" ({fault.help})" if fault.help else ""))
    if len(faults) > _MOST_LISTED:
        lines.append(f"and {len(faults) - _MOST_LISTED:,} more")
    return MemlintError("\n".join(lines))
