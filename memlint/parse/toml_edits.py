"""Setting keys in a configuration's text, and proving that nothing else changed."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from memlint.parse.edits import EditError, line_end

_HEADER = r"(?m)^[ \t]*\[.*\][ \t]*(?:#.*)?\r?$\n?"


def key_lines(values: Mapping[str, object], newline: str = "\n") -> str:
    # Texts and lists of them read the same in JSON and in TOML.
    return "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}{newline}" for key, value in values.items()
    )


def with_settings(text: str, values: Mapping[str, object], store: int | None = None) -> str:
    """Set keys of the configuration, or of the `[[store]]` with this number, which may be the next one."""
    expected = tomllib.loads(text)
    prefix = ["tool", "memlint"] if "tool" in expected else []
    table: Any = expected["tool"]["memlint"] if prefix else expected
    newline = line_end(text)
    text += "" if text.endswith("\n") or not text else newline
    name = ".".join(prefix if store is None else [*prefix, "store"])
    header = f"[{name}]" if store is None else f"[[{name}]]"
    starts = [one.end() for one in re.finditer(_HEADER, text) if re.sub(r"#.*|\s", "", one[0]) == header]
    if not name:
        starts = [0]
    elif len(starts) <= (store or 0):
        text += f"{newline if text else ''}{header}{newline}"
        starts.append(len(text))
    start = starts[min(store or 0, len(starts) - 1)]
    end = following.start() if (following := re.compile(_HEADER).search(text, start)) else len(text)
    lines = text[start:end]
    for key, value in reversed(list(values.items())):
        line = key_lines({key: value}, "")
        old = re.search(rf"""(?m)^[ \t]*{key}[ \t]*=[ \t]*(?:"[^"\n]*"|'[^'\n]*'|\[[^\]#]*\])""", lines)
        lines = lines[: old.start()] + line + lines[old.end() :] if old else line + newline + lines
    edited = text[:start] + lines + text[end:]

    if store is not None:
        stores = table.setdefault("store", [])
        if store == len(stores):
            stores.append({})
        table = stores[store]
    table.update(values)
    try:
        if tomllib.loads(edited) == expected:
            return edited
    except tomllib.TOMLDecodeError:
        pass
    raise EditError(f"its layout is unusual, so set this by hand: {key_lines(values, ' ').strip()}")
