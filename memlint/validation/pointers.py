"""Finding a part of a JSON Schema by its path, or by a `$ref`."""

from collections.abc import Iterable
from typing import Any


def subschema(root: Any, steps: Iterable[str | int]) -> dict[str, Any] | None:
    """The mapping that `steps` lead to inside `root`."""
    for step in steps:
        if isinstance(root, list) and str(step).isdecimal() and int(step) < len(root):
            root = root[int(step)]
        else:
            root = root.get(step) if isinstance(root, dict) else None
    return root if isinstance(root, dict) else None


def referenced(root: Any, reference: Any) -> dict[str, Any] | None:
    """What a `$ref` points at, if it is a JSON pointer into `root`."""
    if not isinstance(reference, str) or reference.partition("/")[0] != "#":
        return None
    from urllib.parse import unquote

    steps = unquote(reference).split("/")[1:]
    return subschema(root, (step.replace("~1", "/").replace("~0", "~") for step in steps))
