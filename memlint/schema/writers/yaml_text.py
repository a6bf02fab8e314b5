"""YAML as a person would lay it out. PyYAML's emitter is slower, and leaves `1e3` or `09` unquoted."""

from collections.abc import Iterator, Mapping
from typing import Any

from memlint.parse.quoting import yaml_scalar

# YAML's limit for a key on the same line as its value is 1024 characters.
_LONG_KEY = 250


def yaml_text(mapping: Mapping[str, Any]) -> str:
    """Values are scalars, tuples of scalars, or mappings. Entries that are None are left out."""
    return "".join(_lines(mapping, ""))


def yaml_value(value: Any, *, in_flow: bool = False) -> str:
    if isinstance(value, str):
        return yaml_scalar(value, in_flow=in_flow)
    if isinstance(value, (tuple, list)):
        return f"[{', '.join(yaml_value(item, in_flow=True) for item in value)}]"
    if isinstance(value, dict):
        entries = (
            f"{yaml_value(key, in_flow=True)}: {yaml_value(item, in_flow=True)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(entries)}}}"
    text = "null" if value is None else repr(value).lower()
    # To a YAML 1.1 reader a float has a dot.
    return text.replace("e", ".0e") if isinstance(value, float) and "." not in text else text


def _lines(mapping: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in mapping.items():
        if value is None:
            continue
        name = yaml_scalar(key)
        head = f"{indent}? {name}\n{indent}:" if len(name) > _LONG_KEY else f"{indent}{name}:"
        if isinstance(value, dict) and value:
            yield f"{head}\n"
            yield from _lines(value, indent + "  ")
        else:
            yield f"{head} {yaml_value(value)}\n"
